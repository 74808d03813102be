"""The process inside every lab container: it acts out one `apps` entry of a scenario.

    app.py main | check PROBE | postStart | preStop

Everything it sees (start, each check, SIGTERM, hooks) is appended to /lab/process.jsonl.
"""
import json
import os
import resource
import signal
import socket
import sys
import time
from _thread import start_new_thread

POD, CONTAINER = os.environ["LAB_POD"], os.environ["LAB_CONTAINER"]
RUN_FILE = f"/lab/{os.environ['LAB_UID']}.{CONTAINER}.run"
STARTED_FILE = "/started"  # in the container's own root, so it is gone after a restart


def note(what, **fields):
    line = {"clock": time.time(), "pod": POD, "container": CONTAINER, "run": run, "what": what, **fields}
    with open("/lab/process.jsonl", "a") as log:
        log.write(json.dumps(line) + "\n")


def place_of_pod() -> int:
    """Among the scenario's pods, in the order in which they first started."""
    with open("/lab/pods", "a+") as file:
        file.write(os.environ["LAB_UID"] + "\n")
        file.seek(0)
        return list(dict.fromkeys(file.read().split())).index(os.environ["LAB_UID"])


def behaviour():
    with open("/lab/apps.json") as file:
        scenario = json.load(file)
    app = dict(scenario["apps"].get(CONTAINER, {}))
    for override in app.get("overrides", []):
        when = override["when"]
        numbers = {"runs": run, "pods": place_of_pod(), "indexes": int(os.environ.get("JOB_COMPLETION_INDEX", "0"))}
        is_within = all(when[key][0] <= number <= when[key][1] for key, number in numbers.items() if key in when)
        if is_within and when.get("image") in (None, os.environ["LAB_IMAGE"]):
            app.update(override)
    return app, scenario["zero"]


def active_fault(probe, path):
    now = time.time()
    for fault in app.get("faults", []):
        begins = zero + fault["at"] if "at" in fault else started + fault.get("after", 0)
        ends = begins + fault.get("for", 1e9)
        if begins <= now < ends and fault.get("probe") in (None, probe) and fault.get("path") in (None, path):
            return {**fault, "left": ends - now}
    return {}


def answer(probe, path=None):
    """Takes as long as the app would, and says whether the check passes."""
    fault = active_fault(probe, path)
    up = time.time() >= started + app.get("startup", 0)
    note("check", probe=probe, effect=fault.get("effect", "none") if up else "starting")
    latency = fault.get("latency", app.get("latency", 0))
    time.sleep({"hang": 60, "pause": fault.get("left")}.get(fault.get("effect"), latency))
    return up and fault.get("effect") not in ("fail", "hang", "refuse"), fault


def pause_left():
    fault = active_fault(None, None)
    return fault["left"] if fault.get("effect") == "pause" else 0


def take_in(connection):
    """Puts a request, or a check that is not served apart, in the workers' queue."""
    from work import reply
    try:
        request = connection.recv(4096, socket.MSG_PEEK)
    except OSError:
        return connection.close()
    if request and b"X-Probe" not in request:
        connection.recv(4096)
        if not work.admit(lambda: reply(connection, 200), is_request=True):
            reply(connection, 503)
    elif request and app.get("serves", {}).get("checks") != "apart":
        work.admit(lambda: start_new_thread(respond, (connection,)), is_request=False)
    else:
        start_new_thread(respond, (connection,))


def respond(connection):
    with connection:
        try:
            request = connection.recv(4096).decode()
            if not request:
                return note("check", probe="tcp", effect="none")
            passed, fault = answer(request.partition("X-Probe: ")[2].split("\r")[0], request.split()[1])
            status = fault.get("status", 200 if passed else 500)
            connection.sendall(f"HTTP/1.1 {status} Lab\r\nContent-Length: 0\r\n\r\n".encode())
        except OSError:
            pass


def refusing():
    return active_fault(None, None).get("effect") == "refuse"


def serve(port):
    time.sleep(0 if work else app.get("startup", 0))
    while True:
        with socket.create_server(("", port), backlog=1024) as server:
            if any(fault["effect"] == "refuse" for fault in app.get("faults", [])):
                server.settimeout(0.05)
            while not refusing():
                try:
                    connection = server.accept()[0]
                    if work:
                        take_in(connection)
                    else:
                        start_new_thread(respond, (connection,))
                except TimeoutError:
                    pass
        while refusing():
            time.sleep(0.05)


def exit_after(plan):
    time.sleep(plan.get("after", 0))
    hoard = []
    while plan.get("oom"):
        hoard.append(b"x" * (32 << 20))
    os._exit(plan.get("code", 0))


def on_term(*_):
    note("sigterm")
    if app.get("onTerm") != "ignore":
        if app.get("onTerm", {}).get("checks") == "fail":
            app["faults"] = [{"effect": "fail"}]
        start_new_thread(exit_after, (app.get("onTerm", {"code": int(os.environ["LAB_TERM_CODE"])}),))


def main():
    signal.signal(signal.SIGTERM, on_term)
    note("start")
    if work:
        most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        work.start()
    for port in app.get("listen", json.loads(os.environ["LAB_PORTS"])):
        start_new_thread(serve, (port,))
    if app.get("exit"):
        start_new_thread(exit_after, (app["exit"],))
    while True:
        signal.pause()


mode = sys.argv[1]
if mode == "main":
    run, started = os.path.getsize(RUN_FILE) if os.path.exists(RUN_FILE) else 0, time.time()
    with open(RUN_FILE, "a") as counter, open(STARTED_FILE + "~", "w") as mark:
        counter.write(".")
        json.dump([run, started], mark)
    os.rename(STARTED_FILE + "~", STARTED_FILE)
else:
    while not os.path.exists(STARTED_FILE):
        time.sleep(0.01)
    with open(STARTED_FILE) as mark:
        run, started = json.load(mark)
app, zero = behaviour()
work = None
if mode == "main" and {"cpu", "memory", "serves"} & app.keys():
    sys.path.append("/lab")
    from work import Work
    work = Work(app, started, pause_left)

if mode == "main":
    main()
elif mode == "check":
    sys.exit(0 if answer(sys.argv[2])[0] else 1)
else:
    note(mode)
    time.sleep(app.get(mode, {}).get("takes", 0))
    sys.exit(app.get(mode, {}).get("code", 0))
