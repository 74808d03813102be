"""The load generator. It stands in for kube-proxy too, and so follows the Service's EndpointSlices.

    traffic.py NAMESPACE SERVICE ZERO PLAN

Requests are evenly paced, and each attempt is a new connection to an endpoint picked at random. At SIGTERM it prints
a `traffic` line for each second. A request counts as failed in the second in which its last attempt was sent.
"""
import asyncio
import collections
import json
import random
import signal
import socket
import sys
import threading
import time
from typing import Any

from cluster import request

PORT = 8080


def rate_at(plan: dict[str, Any], now: float) -> float:
    rate = plan["rate"]
    for change in plan.get("changes", []):
        if now >= change["at"]:
            done = min(1, (now - change["at"]) / change["over"]) if "over" in change else 1
            rate += (change["rate"] - rate) * done
    return rate


class Generator:
    def __init__(self, zero: float, plan: dict[str, Any]) -> None:
        self.zero, self.plan = zero, plan
        self.loop = asyncio.get_running_loop()
        self.addresses: list[str] = []
        self.sent: collections.Counter[int] = collections.Counter()
        self.failed: dict[int, collections.Counter[str]] = collections.defaultdict(collections.Counter)

    def now(self) -> float:
        return time.time() - self.zero

    def follow(self, namespace: str, service: str) -> None:
        path = f"/apis/discovery.k8s.io/v1/namespaces/{namespace}/endpointslices?watch=1&labelSelector=kubernetes.io/service-name={service}"
        for line in request(path):
            endpoints = json.loads(line)["object"].get("endpoints") or []
            ready, serving = ([each["addresses"][0] for each in endpoints if each["conditions"].get(kind)] for kind in ("ready", "serving"))
            self.loop.call_soon_threadsafe(self.loop.call_later, self.plan.get("proxyLag", 1), setattr, self, "addresses", ready or serving)

    async def attempt(self) -> str | None:
        """Returns why it failed, if it did."""
        if not self.addresses:
            return "noEndpoint"
        with socket.socket() as connection:
            connection.setblocking(False)
            try:
                async with asyncio.timeout(self.plan.get("timeout")):
                    await self.loop.sock_connect(connection, (random.choice(self.addresses), PORT))
                    connection.send(b"GET / HTTP/1.1\r\n\r\n")
                    answer = await self.loop.sock_recv(connection, 128)
            except TimeoutError:
                return "timedOut"
            except OSError:
                return "stopped"
        return {b"200": None, b"503": "queueFull"}.get(answer[9:12], "stopped")

    async def ask(self) -> None:
        self.sent[int(self.now())] += 1
        for left in range(self.plan.get("retries", 0), -1, -1):
            second = int(self.now())
            if not (loss := await self.attempt()):
                return
            if left:
                await asyncio.sleep(self.plan.get("retryAfter", 0))
        self.failed[second][loss] += 1

    async def send(self) -> None:
        due, asking = self.plan.get("from", 0), set()
        while True:
            await asyncio.sleep(due - self.now())
            if rate := rate_at(self.plan, due):
                asking.add(task := asyncio.create_task(self.ask()))
                task.add_done_callback(asking.discard)
            due += 1 / rate if rate else 0.1


async def main(namespace: str, service: str, zero: str, plan: str) -> None:
    generator = Generator(float(zero), json.loads(plan))
    threading.Thread(target=generator.follow, args=(namespace, service), daemon=True).start()
    sending = asyncio.create_task(generator.send())
    generator.loop.add_signal_handler(signal.SIGTERM, sending.cancel)
    await asyncio.wait([sending])
    last = None
    for second in range(min(generator.sent, default=0), int(generator.now())):
        rates = {"rate": 1000 * generator.sent[second], "failing": {loss: 1000 * count for loss, count in generator.failed[second].items()}}
        if rates != last:
            print(json.dumps({"clock": generator.zero + second, "source": "traffic", "service": service, **rates}))
        last = rates


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
