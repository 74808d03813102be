"""Installs the lab's programs, and moves the running command into namespaces of its own."""
import argparse
import os
import shutil
import sys
from pathlib import Path

from shell import sh

PROGRAMS = ("kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl")


def add_release_options(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--kubernetes", default="1.34.3", help="a release that conda-forge has")
    source.add_argument("--binaries", type=lambda path: Path(path).resolve(), help=f"a folder that holds {', '.join(PROGRAMS)}")


def install(version: str, binaries: Path | None) -> Path:
    """Installs the programs once, and returns the folder of Kubernetes' own."""
    if not all(map(shutil.which, ("containerd", "runc", "etcd", "ip"))) or not Path("/usr/lib/cni/bridge").exists():
        sh("apt-get update && apt-get install -y --no-install-recommends containerd runc containernetworking-plugins etcd-server iproute2 python3")
    if binaries:
        if missing := [name for name in PROGRAMS if not shutil.which(name, path=binaries)]:
            raise SystemExit(f"{binaries} lacks {', '.join(missing)}")
        return binaries
    prefix = Path.home() / ".cache/kubelet-lab" / version
    if not prefix.exists():
        sh(f"micromamba create -y -p {prefix} -c conda-forge " + " ".join(f"kubernetes-{part}={version}" for part in ("node", "server", "client")))
    return prefix / "bin"


def enter_namespaces(options: argparse.Namespace) -> None:
    """Starts this command again inside them, and returns only there."""
    if os.environ.get("LAB_ISOLATED"):
        return
    path = os.environ["PATH"] = f"{os.environ['PATH']}:/usr/sbin"
    environment = {"LAB_ISOLATED": "1", "HOME": "/run", "PATH": f"{install(options.kubernetes, options.binaries)}:{path}"}
    # The shell stays as PID 1 to reap orphaned runtime processes.
    os.execvpe("unshare", ["unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child", "--mount-proc",
                           "bash", "-c", '"$@"; exit', "lab", sys.executable, *sys.argv], environment)
