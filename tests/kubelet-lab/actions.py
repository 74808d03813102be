"""Performs a scenario's actions."""
import json
import re
import subprocess
import threading
import time
from collections.abc import Callable

from cluster import Cluster
from manifests import applied, in_seconds
from shell import sh

Note = Callable[[dict], None]
# These concern every pod on a node, so a scenario that has one is recorded with no other beside it.
OF_A_NODE = ("cordon", "uncordon", "drain", "restartKubelet", "reboot", "nodeDown")
# What kubectl drain prints, by the `what` of a trace's line.
DRAIN_LINES = {
    "cordoned": r"node/\S+ cordoned",
    "evicting": r"evicting pod \S+/(?P<pod>\S+)",
    "refused": r'error when evicting pods/"(?P<pod>[^"]+)" .*will retry after 5s\): (?P<message>.*)',
    "evicted": r"pod/(?P<pod>\S+) evicted",
    "drained": r"node/\S+ drained",
    "drainFailed": r'error: unable to drain node "\S+" due to error: ?(?P<message>.*), continuing command.*',
}


def drain(name: str, cluster: Cluster, note: Note) -> None:
    for node in cluster.nodes if name == "all" else [name]:
        command = ["kubectl", "drain", node, "--ignore-daemonsets", "--delete-emptydir-data"]
        kubectl = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        for line in kubectl.stdout:
            for what, pattern in DRAIN_LINES.items():
                if found := re.fullmatch(pattern, line.strip()):
                    note({"source": "node", "node": node, "what": what, **found.groupdict()})
        if kubectl.wait() != 0:
            return
        if name == "all":
            sh(f"kubectl uncordon {node}")
            note({"source": "node", "node": node, "what": "uncordoned"})


def evict(name: str, kubectl: str, note: Note) -> None:
    """Of a workload, it takes the oldest pod that is not being deleted."""
    pods = json.loads(sh(f"{kubectl} get pods -o json --sort-by .metadata.creationTimestamp"))["items"]
    pod = next(pod["metadata"] for pod in pods if pod["metadata"]["name"].startswith(name) and "deletionTimestamp" not in pod["metadata"])
    body = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod["name"]}}
    entry = {"source": "action", "action": "evict", "object": f"pod/{pod['name']}"}
    try:
        sh(f"kubectl create --raw /api/v1/namespaces/{pod['namespace']}/pods/{pod['name']}/eviction -f -", input=json.dumps(body))
        note(entry)
    except subprocess.CalledProcessError as refusal:
        reason, message = re.match(r"Error from server(?: \((\w+)\))?: (.*)", refusal.stderr).groups()
        note({**entry, "refused": reason or "InternalError", "message": message})


def interrupt(action: dict, cluster: Cluster) -> None:
    plan = action.get("reboot") or action["restartKubelet"]
    node, ends = cluster.nodes[plan["node"]], time.time() + in_seconds(plan.get("for", 0))
    if "reboot" in action:
        node.power_off()
        time.sleep(max(0, ends - time.time() - 1.5))
        node.start_runtime()
    else:
        node.stop_kubelet()
    time.sleep(max(0, ends - time.time()))
    node.start_kubelet()


def mark_nodes(nodes: dict | int, cluster: Cluster, lift: bool = False) -> None:
    """Gives the nodes the scenario's labels and taints, or lifts those and any cordon."""
    pool = nodes if isinstance(nodes, dict) else {}
    for name in cluster.nodes:
        for key, value in pool.get("labels", {}).get(name, {}).items():
            sh(f"kubectl label node {name} {key}{'-' if lift else f'={value}'}")
        for taint in pool.get("taints", {}).get(name, []):
            sh(f"kubectl taint node {name} {taint}{'-' if lift else ''}")
        if lift:
            subprocess.run(["pkill", "-f", "kubectl drain"], check=False)
            sh(f"kubectl uncordon {name}")


def perform(action, kubectl, cluster, apply, note):
    if "apply" in action:
        try:
            apply(applied(action))
        except subprocess.CalledProcessError as refusal:
            print(f"refused: {refusal.stderr.strip()}", flush=True)
    elif "delete" in action:
        sh(f"{kubectl} delete {action['delete']} --wait=false")
    elif "scale" in action:
        sh(f"{kubectl} scale {action['scale']['of']} --replicas {action['scale']['replicas']}")
    elif "nodeDown" in action:
        cluster.node_down()
    elif "nodeUp" in action:
        cluster.node_up()
    elif "evict" in action:
        evict(action["evict"].removeprefix("pod/"), kubectl, note)
    elif "drain" in action:
        threading.Thread(target=drain, args=(action["drain"], cluster, note), daemon=True).start()
    elif "restartKubelet" in action or "reboot" in action:
        threading.Thread(target=interrupt, args=(action, cluster), daemon=True).start()
    elif verb := next((verb for verb in ("cordon", "uncordon") if verb in action), None):
        sh(f"kubectl {verb} {action[verb]}")
    elif verb := next((verb for verb in ("pause", "resume", "undo") if verb in action), None):
        sh(f"{kubectl} rollout {verb} {action[verb]}")
    elif "setGate" in action:
        gate = action["setGate"]
        condition = {"type": gate["conditionType"], "status": str(gate.get("status", True))}
        sh(f"{kubectl} patch {gate['of']} --subresource status -p '{json.dumps({'status': {'conditions': [condition]}})}'")
    elif "restart" in action:
        sh(f"{kubectl} rollout restart {action['restart']}")
    elif action["setImage"]["of"].startswith("pod/"):
        change = action["setImage"]
        sh(f"{kubectl} set image {change['of']} {change['container']}={change['image']}")
    else:
        change = action["setImage"]
        patch = {"name": change["container"], "image": change["image"], "env": [{"name": "LAB_IMAGE", "value": change["image"]}]}
        sh(f"{kubectl} patch {change['of']} -p '{json.dumps({'spec': {'template': {'spec': {'containers': [patch]}}}})}'")
