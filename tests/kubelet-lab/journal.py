"""Watches the API server and the container runtimes."""
import json
import subprocess
import threading
import time

from cluster import request

TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io"
# A DaemonSet's counts, by the names that traces have for every workload.
DAEMON_COUNTS = {"desiredNumberScheduled": "desired", "currentNumberScheduled": "replicas", "updatedNumberScheduled": "updatedReplicas",
                 "numberReady": "readyReplicas", "numberAvailable": "availableReplicas"}


class Journal:
    """What the API server and the container runtime reported, by namespace."""

    def __init__(self, sockets: list[str]):
        self.lines, self.owners, self.slices, self.exits = {}, {}, {}, []
        for path, accept, reader in (
                ("/api/v1/pods?includeObject=Object&", TABLE, self.row),
                ("/api/v1/events?", "application/json", self.event),
                ("/apis/discovery.k8s.io/v1/endpointslices?", "application/json", self.endpoints),
                ("/apis/apps/v1/deployments?", "application/json", self.workload),
                ("/apis/apps/v1/statefulsets?", "application/json", self.workload),
                ("/apis/apps/v1/daemonsets?", "application/json", self.workload),
                ("/apis/policy/v1/poddisruptionbudgets?", "application/json", self.budget),
                ("/apis/batch/v1/cronjobs?", "application/json", self.cron_job),
                ("/apis/autoscaling/v2/horizontalpodautoscalers?", "application/json", self.autoscaler),
                ("/apis/batch/v1/jobs?", "application/json", self.workload)):
            threading.Thread(target=self.watch, args=(path, accept, reader), daemon=True).start()
        for socket in sockets:
            threading.Thread(target=self.watch_exits, args=(socket,), daemon=True).start()

    def watch(self, path, accept, reader):
        for line in request(path + "watch=1&resourceVersion=0", accept):
            clock, change = time.time(), json.loads(line)
            item, entry = reader(change["object"])
            if change["type"] == "DELETED":
                entry["gone"] = True
            self.lines.setdefault(item["metadata"]["namespace"], []).append({"clock": clock, **entry})

    def watch_exits(self, socket: str) -> None:
        while True:  # a reboot ends the watch
            for line in subprocess.Popen(["ctr", "-a", socket, "events"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True).stdout:
                if " /tasks/exit " in line:
                    ended = json.loads(line[line.index("{"):])
                    if ended["id"] == ended["container_id"]:
                        self.exits.append((time.time(), ended["id"], ended.get("exit_status", 0)))
            time.sleep(1)

    def note(self, namespace: str, entry: dict) -> None:
        self.lines.setdefault(namespace, []).append({"clock": time.time(), **entry})

    def row(self, table):
        (name, ready, status, restarts, age, *_), pod = table["rows"][0]["cells"], table["rows"][0]["object"]
        states = {}
        for container in pod["status"].get("initContainerStatuses", []) + pod["status"].get("containerStatuses", []):
            (state, detail), = container["state"].items()
            states[container["name"]] = {"state": state, **{key: detail[key] for key in ("reason", "exitCode", "message") if key in detail},
                                         **{key: container.get(key) for key in ("started", "ready", "restartCount")}}
            if "containerID" in container:
                self.owners.setdefault(container["containerID"].split("//")[1],
                                       (pod["metadata"]["namespace"], name, container["name"], container["restartCount"]))
        conditions = {c["type"]: " ".join(filter(None, (c["status"], c.get("reason")))) for c in pod["status"].get("conditions", [])}
        return pod, {"source": "row", "pod": name, "ready": ready, "status": status, "restarts": restarts, "age": age,
                     "node": pod["spec"].get("nodeName"), "phase": pod["status"].get("phase"), "conditions": conditions, "containers": states}

    def event(self, event):
        about = event["involvedObject"]
        return event, {"source": "event", "object": f"{about['kind']}/{about['name']}".lower(),
                       **{key: event.get(key) for key in ("type", "reason", "message", "count")}}

    def endpoints(self, item):
        pods = {e.get("targetRef", {}).get("name"): e["conditions"] for e in item.get("endpoints") or []}
        before, self.slices[item["metadata"]["uid"]] = self.slices.get(item["metadata"]["uid"], {}), pods
        return item, {"source": "endpoints", "service": item["metadata"]["labels"].get("kubernetes.io/service-name"),
                      **{kind: sum(bool(pod.get(kind)) for pod in pods.values()) for kind in ("ready", "serving", "terminating")},
                      "changed": {name: pods.get(name) for name in {**before, **pods} if pods.get(name) != before.get(name)}}

    def workload(self, item):
        status = {DAEMON_COUNTS.get(key, key): value for key, value in item.get("status", {}).items()}
        return item, {"source": "workload" if item["kind"] in ("Deployment", "Job") else "controller",
                      "object": f"{item['kind']}/{item['metadata']['name']}".lower(),
                      **{key: value for key, value in status.items() if isinstance(value, int)},
                      "conditions": {c["type"]: f"{c['status']} {c.get('reason')}" for c in status.get("conditions", [])}}

    def budget(self, item: dict) -> tuple[dict, dict]:
        _, entry = self.workload(item)
        return item, {**entry, "source": "budget"}

    def autoscaler(self, item: dict) -> tuple[dict, dict]:
        _, entry = self.workload(item)
        readings = (each.get("resource") or each.get("containerResource") for each in item["status"].get("currentMetrics") or [])
        metrics = [{"resource": each["name"], "utilization": each["current"].get("averageUtilization")} for each in readings if each]
        return item, {**entry, "source": "autoscaler", "metrics": metrics}

    def cron_job(self, item: dict) -> tuple[dict, dict]:
        _, entry = self.workload(item)
        return item, {**entry, "active": len(item.get("status", {}).get("active", []))}

    def of(self, namespace):
        exits = [{"clock": clock, "source": "process", "pod": owner[1], "container": owner[2], "run": owner[3], "what": "exit", "code": code}
                 for clock, container, code in self.exits if (owner := self.owners.get(container, [None]))[0] == namespace]
        return self.lines.get(namespace, []) + exits
