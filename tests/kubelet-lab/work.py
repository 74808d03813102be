"""What a lab container's process really spends: CPU, memory, and the time of its workers."""
import collections
import socket
import time
from _thread import allocate_lock, start_new_thread
from collections.abc import Callable
from typing import Any

# The container's own cgroup, under v1 and under v2.
MEMORY_FILES = ("/sys/fs/cgroup/memory/memory.usage_in_bytes", "/sys/fs/cgroup/memory.current")
TICK = 0.05  # seconds


def burn_until(cpu_time: float) -> None:
    while time.process_time() < cpu_time:
        pass


def memory_in_use() -> int:
    for name in MEMORY_FILES:
        try:
            with open(name) as file:
                return int(file.read())
        except FileNotFoundError:
            continue
    raise SystemExit("the container cannot read its cgroup")


class Work:
    """CPU is burnt up to a running total, so that the interpreter's own cost counts toward it."""

    def __init__(self, app: dict[str, Any], started: float, pause_left: Callable[[], float]) -> None:
        self.cpu, self.memory, self.serves = (app.get(key, {}) for key in ("cpu", "memory", "serves"))
        self.startup, self.started, self.pause_left = app.get("startup", 0), started, pause_left
        self.up_at = float("inf")
        self.cpu_of_requests = 0.0
        self.waiting: collections.deque[tuple[Callable[[], None], bool]] = collections.deque()
        self.idle_workers: list[Any] = []
        self.lock = allocate_lock()
        self.busy = 0

    def start(self) -> None:
        """Returns when the app is up."""
        if self.memory:
            start_new_thread(self.hoard, ())
        burn_until(self.cpu.get("start", 0))
        time.sleep(max(0, self.started + self.startup - time.time()))
        self.up_at, self.cpu_when_up = time.time(), time.process_time()
        if "idle" in self.cpu:
            start_new_thread(self.idle, ())
        for _ in range(self.serves.get("workers", 1)):
            start_new_thread(self.work, ())

    def burn(self) -> None:
        burn_until(self.cpu_when_up + self.cpu.get("idle", 0) * (time.time() - self.up_at) + self.cpu_of_requests)

    def idle(self) -> None:
        while True:
            self.burn()
            time.sleep(5 * TICK)

    def hoard(self) -> None:
        blocks = []
        while True:
            age = time.time() - self.started
            share_of_start = min(1, age / self.startup) if self.startup else 1
            wanted = self.memory.get("start", 0) * share_of_start + self.memory.get("growth", 0) * age
            wanted += self.memory.get("perRequest", 0) * (len(self.waiting) + self.busy)
            while memory_in_use() < wanted:
                blocks.append(b"x" * (1 << 18))
            while blocks and memory_in_use() > wanted + (1 << 19):
                blocks.pop()
            time.sleep(TICK)

    def cost(self) -> float:
        """How many times the usual cost a request has now."""
        warmup = self.serves.get("warmup", {"for": 1, "slower": 1})
        return 1 + (warmup["slower"] - 1) * max(0, 1 - (time.time() - self.up_at) / warmup["for"])

    def admit(self, then: Callable[[], None], is_request: bool) -> bool:
        """Calls `then` once a worker has come to it. Returns False if the queue is full."""
        with self.lock:
            if is_request and not self.idle_workers and len(self.waiting) >= self.serves.get("queue", float("inf")):
                return False
            self.waiting.append((then, is_request))
            if self.idle_workers:
                self.idle_workers.pop().release()
        return True

    def work(self) -> None:
        bell, free_at = allocate_lock(), 0.0
        bell.acquire()
        while True:
            with self.lock:
                job = self.waiting.popleft() if self.waiting else None
                if not job:
                    self.idle_workers.append(bell)
            if not job:
                bell.acquire()
                free_at = 0
                continue
            then, is_request = job
            if left := self.pause_left():
                time.sleep(left)
                free_at = 0
            if is_request:
                self.busy += 1
                # A busy worker goes by the clock, or each late wake-up would lower its capacity.
                free_at = max(free_at, time.time() - TICK) if free_at else time.time()
                free_at += self.serves.get("takes", 0) * self.cost()
                self.cpu_of_requests += self.cpu.get("perRequest", 0) * self.cost()
                self.burn()
                time.sleep(max(0, free_at - time.time()))
                self.busy -= 1
            then()


def reply(connection: socket.socket, status: int) -> None:
    with connection:
        try:
            connection.sendall(f"HTTP/1.1 {status} Lab\r\nContent-Length: 0\r\n\r\n".encode())
        except OSError:
            pass
