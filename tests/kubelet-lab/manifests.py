"""Makes a scenario's manifests run the lab's process in place of their images."""
import copy
import json
import re

APP = ["/usr/bin/python3", "-SI", "/lab/app.py"]
UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


def bytes_of(amount: str) -> float:
    """Of a growth such as 10Mi/1m, it gives the bytes of one second."""
    size, _, period = amount.partition("/")
    return float(size[:-2]) * {"Ki": 1 << 10, "Mi": 1 << 20}[size[-2:]] / in_seconds(period or "1s")


def in_seconds(value, key=None):
    """The same value with every duration and quantity as a number, and every range of counts as [first, last]."""
    if key == "memory" and isinstance(value, dict):
        return {name: bytes_of(amount) for name, amount in value.items()}
    if key == "idle":
        return int(value.removesuffix("m")) / 1000
    if isinstance(value, dict):
        return {name: in_seconds(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [in_seconds(item) for item in value]
    if key in ("runs", "pods", "indexes"):
        first, dots, last = str(value).partition("..")
        return [int(first), int(last or 1 << 30) if dots else int(first)]
    if isinstance(value, str) and re.fullmatch(r"([\d.]+(ms|s|m|h))+", value):
        return sum(float(number) * UNITS[unit] for number, unit in re.findall(r"([\d.]+)(ms|s|m|h)", value))
    return value


def pod_spec(manifest):
    spec = manifest.get("spec", {})
    spec = spec.get("jobTemplate", {}).get("spec", spec)
    return spec if manifest["kind"] == "Pod" else spec.get("template", {}).get("spec")


def containers(spec):
    return spec.get("initContainers", []) + spec["containers"]


def is_task(container: dict, manifest: dict) -> bool:
    """Whether SIGTERM cuts its work short: it is a plain init container, or a Job's."""
    if container in pod_spec(manifest).get("initContainers", []):
        return container.get("restartPolicy") != "Always"
    return manifest["kind"] in ("Job", "CronJob")


def applied(action: dict) -> list[dict]:
    objects = action.get("apply", [])
    return objects if isinstance(objects, list) else [objects]


def images(scenario):
    later = [manifest for action in scenario.get("actions", []) for manifest in applied(action)]
    specs = filter(None, map(pod_spec, scenario["manifests"] + later))
    names = {container["image"] for spec in specs for container in containers(spec)}
    names |= {action["setImage"]["image"] for action in scenario.get("actions", []) if "setImage" in action}
    return {name for name in names if not name.startswith("127.0.0.1")}


def instrument(manifest, apps, folder):
    """Swaps every command for app.py and labels each HTTP check; timing fields stay as written."""
    manifest = copy.deepcopy(manifest)
    spec = pod_spec(manifest)
    if not spec:
        return manifest
    spec["dnsPolicy"] = "Default"
    spec.setdefault("volumes", []).extend([{"name": "usr", "hostPath": {"path": "/usr"}}, {"name": "lab", "hostPath": {"path": str(folder)}}])
    for container in containers(spec):
        named, ports = {port.get("name"): port["containerPort"] for port in container.get("ports", [])}, set()
        unrunnable = any(fault["effect"] == "error" for fault in apps.get(container["name"], {}).get("faults", []))
        for kind in ("startup", "liveness", "readiness"):
            probe = container.get(f"{kind}Probe", {})
            if "exec" in probe and not unrunnable:
                probe["exec"]["command"] = [*APP, "check", kind]
            if "httpGet" in probe:
                probe["httpGet"]["httpHeaders"] = [{"name": "X-Probe", "value": kind}]
            port = (probe.get("httpGet") or probe.get("tcpSocket") or {}).get("port")
            ports.add(named.get(port, port))
        for name, hook in container.get("lifecycle", {}).items():
            if "exec" in hook:
                hook["exec"]["command"] = [*APP, name]
        container["command"] = ["/app/server"] if apps.get(container["name"], {}).get("startError") else [*APP, "main"]
        container.setdefault("volumeMounts", []).extend(
            [{"name": "usr", "mountPath": "/usr", "readOnly": True}, {"name": "lab", "mountPath": "/lab"}])
        container["env"] = container.get("env", []) + [
            {"name": "LAB_POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
            {"name": "LAB_UID", "valueFrom": {"fieldRef": {"fieldPath": "metadata.uid"}}},
            {"name": "LAB_CONTAINER", "value": container["name"]},
            {"name": "LAB_TERM_CODE", "value": "143" if is_task(container, manifest) else "0"},
            {"name": "LAB_IMAGE", "value": container["image"]},
            {"name": "LAB_PORTS", "value": json.dumps([port for port in ports if isinstance(port, int)])}]
    return manifest
