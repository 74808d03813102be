"""A stand-in for metrics-server. It scrapes the real kubelet, and keeps two samples of each container as that does."""
import http.client
import http.server
import json
import re
import ssl
import threading
import time
from typing import Any, NamedTuple

from shell import sh, wait_for

PORT = 10443
RESOLUTION = 15  # seconds
YOUNGEST = 10  # a container of this age or more is averaged from its start
GROUP = "metrics.k8s.io/v1beta1"
SERIES = re.compile(r'^container_(\w+)\{container="(.*?)",namespace="(.*?)",pod="(.*?)"\} (\S+)(?: (\d+))?$', re.MULTILINE)

Key = tuple[str, str, str]  # namespace, pod and container


class Sample(NamedTuple):
    started: float
    taken: float
    cpu: float
    memory: int


def scrape(port: int) -> dict[Key, Sample]:
    connection = http.client.HTTPSConnection("127.0.0.1", port, context=ssl._create_unverified_context())
    connection.request("GET", "/metrics/resource")
    found: dict[Key, dict[str, float]] = {}
    for name, container, namespace, pod, value, stamp in SERIES.findall(connection.getresponse().read().decode()):
        values = found.setdefault((namespace, pod, container), {})
        values[name] = float(value)
        if name.startswith("cpu"):
            values["taken"] = int(stamp) / 1000
    names = ("start_time_seconds", "taken", "cpu_usage_seconds_total", "memory_working_set_bytes")
    return {key: Sample(*(values[name] for name in names)) for key, values in found.items() if all(map(values.get, names))}


class Metrics:
    def __init__(self, kubelet_ports: list[int]) -> None:
        self.ports = kubelet_ports
        self.pairs: dict[Key, tuple[Sample | None, Sample]] = {}

    def earlier(self, key: Key, new: Sample) -> Sample | None:
        if YOUNGEST <= new.taken - new.started < RESOLUTION:
            return new._replace(taken=new.started, cpu=0)
        previous, last = self.pairs.get(key, (None, None))
        if not last or new.started >= last.taken:
            return None
        return last if new.taken > last.taken else previous

    def keep_scraping(self) -> None:
        while True:
            time.sleep(-time.time() % RESOLUTION)
            self.pairs = {key: (self.earlier(key, new), new) for port in self.ports for key, new in scrape(port).items()}

    def of(self, namespace: str) -> list[dict[str, Any]]:
        pods: dict[str, dict[str, Any]] = {}
        for (own, pod, container), pair in self.pairs.items():
            if own == namespace:
                pods.setdefault(pod, {})[container] = pair
        items = []
        for pod, pairs in pods.items():
            if all(previous for previous, _ in pairs.values()):
                first, then = min(pairs.values(), key=lambda pair: pair[1].taken)
                containers = [{"name": name, "usage": {"cpu": f"{int(1e9 * (last.cpu - previous.cpu) / (last.taken - previous.taken))}n", "memory": str(int(last.memory))}}
                              for name, (previous, last) in pairs.items()]
                items.append({"metadata": {"name": pod, "namespace": namespace}, "timestamp": time.strftime("%FT%TZ", time.gmtime(then.taken)),
                              "window": f"{then.taken - first.taken:.3f}s", "containers": containers})
        return items


def serve(kubelet_ports: list[int]) -> None:
    """A namespace of the lab has one workload, so no selector is applied."""
    metrics = Metrics(kubelet_ports)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body: dict[str, Any] = {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": GROUP,
                                    "resources": [{"name": "pods", "singularName": "", "namespaced": True, "kind": "PodMetrics", "verbs": ["get", "list"]}]}
            if found := re.search(r"/namespaces/([^/]+)/pods", self.path):
                body = {"kind": "PodMetricsList", "apiVersion": GROUP, "metadata": {}, "items": metrics.of(found[1])}
            self.send_response(200 if GROUP in self.path else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_: Any) -> None:
            pass

    sh("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout metrics.key -out metrics.crt")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("metrics.crt", "metrics.key")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", PORT), Handler)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    for job in (server.serve_forever, metrics.keep_scraping):
        threading.Thread(target=job, daemon=True).start()
    sh("kubectl -n kube-system create service externalname metrics --external-name localhost")
    sh("kubectl create -f -", input=json.dumps({
        "apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1beta1.metrics.k8s.io"},
        "spec": {"group": "metrics.k8s.io", "version": "v1beta1", "groupPriorityMinimum": 100, "versionPriority": 100, "insecureSkipTLSVerify": True,
                 "service": {"namespace": "kube-system", "name": "metrics", "port": PORT}}}))
    wait_for("the stand-in for metrics-server", f"kubectl get --raw /apis/{GROUP}")
