"""Runs programs."""
import subprocess
import time
from typing import Any


def sh(command: str, **options: Any) -> str:
    return subprocess.run(command, shell=True, check=True, capture_output=True, text=True, **options).stdout


def spawn(program: str, arguments: str, log: str = "") -> subprocess.Popen[bytes]:
    return subprocess.Popen(f"exec {program} {arguments} >> {log or program}.log 2>&1", shell=True)


def wait_for(what: str, command: str) -> None:
    for _ in range(120):
        if subprocess.run(command, shell=True, capture_output=True, check=False).returncode == 0:
            return
        time.sleep(1)
    raise SystemExit(f"{what} did not come up; see its log")
