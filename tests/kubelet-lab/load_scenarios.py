"""Draws scenarios of limits, load and autoscaling, within what two cores can act out."""
from random import Random
from typing import Any

Object = dict[str, Any]
NAME = {"name": "web"}
SERVICE = {"apiVersion": "v1", "kind": "Service", "metadata": dict(NAME), "spec": {"selector": {"app": "web"}, "ports": [{"port": 8080}]}}


def probes(random: Random, **chances: float) -> Object:
    def probe() -> Object:
        return {"httpGet": {"path": "/healthz", "port": 8080}, "periodSeconds": random.choice([3, 5, 10]), "timeoutSeconds": random.choice([1, 1, 3])}

    return {f"{kind}Probe": probe() for kind, chance in chances.items() if random.random() < chance}


def deployment(replicas: int, container: Object) -> Object:
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "app", "image": "app:v1", **container}]}}
    spec = {"replicas": replicas, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": dict(NAME), "spec": spec}


def limited(random: Random) -> Object:
    limits = {"cpu": f"{random.randint(6, 15)}0m", "memory": f"{random.randint(64, 160)}Mi"}
    app = {"cpu": {"start": f"{random.randint(8, 25)}00ms"}, "memory": {"start": "24Mi", "growth": f"{random.randint(30, 150)}Mi/1m"}}
    container = {"resources": {"limits": limits}, **probes(random, liveness=0.5, readiness=1)}
    return {"manifests": [deployment(1, container)], "apps": {"app": app}}


def overloaded(random: Random) -> Object:
    replicas, workers = random.randint(1, 3), random.randint(3, 5)
    capacity = 10 * workers * replicas
    serves: Object = {"workers": workers, "takes": "100ms", **random.choice([{}, {}, {"queue": 20}, {"checks": "apart"}])}
    usual, peak = round(capacity * random.uniform(0.2, 0.6)), round(capacity * random.uniform(1.1, 1.6))
    changes = [{"at": "50s", "rate": peak, "over": f"{random.randint(1, 20)}s"}, {"at": f"{random.randint(75, 130)}s", "rate": usual}]
    traffic = {"rate": usual, "from": "30s", "changes": changes, "timeout": f"{random.randint(1, 3)}s", "retries": random.randint(0, 2)}
    app = {"listen": [8080], "startup": f"{random.randint(0, 6)}s", "serves": serves}
    return {"manifests": [deployment(replicas, probes(random, liveness=0.5, readiness=0.7)), SERVICE], "apps": {"app": app}, "traffic": {"web": traffic}}


def autoscaled(random: Random) -> Object:
    target = {"type": "Utilization", "averageUtilization": random.choice([40, 50, 60, 75])}
    spec = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", **NAME}, "minReplicas": random.randint(1, 2), "maxReplicas": random.randint(3, 7),
            "metrics": [{"type": "Resource", "resource": {"name": "cpu", "target": target}}]}
    if random.random() < 0.6:
        spec["behavior"] = {"scaleDown": {"stabilizationWindowSeconds": random.choice([0, 30, 60])}}
    autoscaler = {"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": dict(NAME), "spec": spec}
    container = {"resources": {"requests": {"cpu": f"{random.randint(2, 5)}0m"}}, **probes(random, readiness=1)}
    changes = [{"at": f"{random.randint(40, 70)}s", "rate": random.randint(20, 35)}, {"at": f"{random.randint(130, 160)}s", "rate": random.randint(2, 10)}]
    app = {"startup": f"{random.randint(0, 12)}s", "cpu": {"idle": "4m", "perRequest": "2ms"}}
    return {"manifests": [deployment(random.randint(1, 2), container), SERVICE, autoscaler], "apps": {"app": app},
            "traffic": {"web": {"rate": random.randint(2, 8), "from": "30s", "changes": changes}}}


def scenario(seed: int, version: str) -> Object:
    random = Random(seed)
    draw = random.choices([limited, overloaded, autoscaled], weights=[1, 2, 2])[0]
    return {"description": f"Drawn at random with seed {seed}.", "duration": "4m", "kubelet": {"version": version}, **draw(random)}
