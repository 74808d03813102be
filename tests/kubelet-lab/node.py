"""One node: a kubelet with a container runtime of its own. All nodes share one bridge."""
import hashlib
import io
import json
import shutil
import subprocess
import tarfile
from pathlib import Path
from typing import Any

from shell import sh, spawn, wait_for

BASE_IMAGE = "lab.invalid/base:1"
ADDRESSES_OF_A_NODE = 120
ENTRYPOINT = Path(__file__).resolve().with_name("entrypoint.c")


def tar_of(files: dict[str, bytes], links: tuple[str, ...] = ()) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            tar.addfile(entry, io.BytesIO(data))
        for name in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, f"usr/{name}"
            tar.addfile(entry)
    return buffer.getvalue()


def image_archive(tags: list[str]) -> bytes:
    """One layer under every name. It holds only `entrypoint.c`, and links to the machine's /usr."""
    sh(f"gcc -static -O -o pause {ENTRYPOINT}")
    layer = tar_of({"pause": Path("pause").read_bytes()}, links=("bin", "lib", "lib64"))
    rootfs = {"type": "layers", "diff_ids": ["sha256:" + hashlib.sha256(layer).hexdigest()]}
    files, manifest = {"layer.tar": layer}, []
    for name, names, entrypoint in (("sandbox.json", [BASE_IMAGE], ["/pause"]), ("app.json", tags, ["/pause", "serve"])):
        files[name] = json.dumps({"architecture": "amd64", "os": "linux", "config": {"Entrypoint": entrypoint}, "rootfs": rootfs}).encode()
        manifest.append({"Config": name, "RepoTags": names, "Layers": ["layer.tar"]})
    return tar_of({**files, "manifest.json": json.dumps(manifest).encode()})


class Node:
    def __init__(self, state: Path, number: int, kubelet_config: dict[str, Any]) -> None:
        self.number, self.name, self.kubelet_config = number, f"node-{number}", kubelet_config
        self.folder, self.run = state / self.name, Path("/run") / self.name
        self.socket, self.port = f"{self.run}/containerd.sock", 10260 + number

    def set_up(self, images: list[str]) -> None:
        if self.number > 1:
            sh(f"ip addr add 192.0.2.{self.number}/24 dev cni0")
        first = 10 + (self.number - 1) * ADDRESSES_OF_A_NODE
        addresses = {"type": "host-local", "subnet": "192.0.2.0/24", "rangeStart": f"192.0.2.{first}", "rangeEnd": f"192.0.2.{first + ADDRESSES_OF_A_NODE - 1}"}
        (self.folder / "cni").mkdir(parents=True)
        (self.folder / "cni/lab.conflist").write_text(json.dumps({"cniVersion": "1.0.0", "name": self.name, "plugins": [
            {"type": "bridge", "bridge": "cni0", "isGateway": True, "ipam": addresses}]}))
        (self.folder / "containerd.toml").write_text(f"""version = 2
root = "{self.folder}/containerd"
state = "{self.run}/state"
grpc = {{ address = "{self.socket}" }}
[plugins."io.containerd.internal.v1.opt"]
path = "{self.folder}/opt"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BASE_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
cni = {{ bin_dir = "/usr/lib/cni", conf_dir = "{self.folder}/cni" }}
""")
        self.start_runtime()
        (self.folder / "image.tar").write_bytes(image_archive(images))
        sh(f"ctr -a {self.socket} -n k8s.io images import {self.folder}/image.tar")

    def start_runtime(self) -> None:
        self.runtime = spawn("containerd", f"--config {self.folder}/containerd.toml", f"{self.folder}/containerd")
        wait_for("containerd", f"ctr -a {self.socket} version")

    def start_kubelet(self) -> None:
        if int(sh("kubelet --version").split(".")[1]) >= 35:
            self.kubelet_config["failCgroupV1"] = False  # or it refuses to start on cgroup v1
        (self.folder / "kubelet.json").write_text(json.dumps({
            "apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",
            "address": "127.0.0.1", "port": self.port, "healthzPort": 0, "containerRuntimeEndpoint": f"unix://{self.socket}",
            "authentication": {"webhook": {"enabled": False}}, "authorization": {"mode": "AlwaysAllow"},
            "cgroupsPerQOS": False, "enforceNodeAllocatable": [], "failSwapOn": False, "oomScoreAdj": 0,
            "makeIPTablesUtilChains": False, "resolvConf": "", "maxPods": 240, "maxOpenFiles": 1024,
            "imageGCHighThresholdPercent": 100, "evictionHard": {"nodefs.available": "0%"},
            "volumePluginDir": f"{self.folder}/plugins", "podLogsDir": f"/var/log/{self.name}", **self.kubelet_config}))
        # Without --containerd, cAdvisor knows no container, and the kubelet serves the runtime's counters with no delay.
        self.kubelet = spawn("kubelet", f"--config {self.folder}/kubelet.json --kubeconfig kubeconfig --hostname-override {self.name}"
                             f" --node-ip 192.0.2.{self.number} --root-dir {self.folder}/kubelet --containerd {self.socket} -v 3", f"{self.folder}/kubelet")

    def stop_kubelet(self) -> None:
        self.kubelet.kill()
        self.kubelet.wait()

    def power_off(self) -> None:
        """Every process of the node dies unannounced, and what the runtime kept in /run is lost."""
        self.stop_kubelet()
        self.runtime.kill()
        self.runtime.wait()
        shims = subprocess.run(["pgrep", "-f", f"shim.* -address {self.socket}"], capture_output=True, text=True, check=False).stdout.split()
        if shims:
            processes = sh(f"pgrep -P {','.join(shims)}").split()
            sh(f"kill -9 {' '.join(shims + processes)}")
        mounts = [line.split()[1] for line in Path("/proc/mounts").read_text().splitlines()]
        for mount in sorted((mount for mount in mounts if mount.startswith(f"{self.run}/")), reverse=True):
            sh(f"umount -l {mount}")
        shutil.rmtree(self.run)
