"""Running one command, and what it cost."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import psutil

BIN = Path(sys.executable).parent
PROJECT = Path(__file__).parents[1]
WEBTOSKILL = BIN / "webtoskill"
SECONDS_BETWEEN_SAMPLES = 0.1

Command = Sequence[object]


class Failed(Exception):
    """A measured command did not succeed."""


class TooSlow(Failed):
    """A measured command was stopped at its time limit."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    summed_mb: int  # the most resident memory that all its processes held at one time
    stdout: str


def measure(command: Command, cwd: Path = PROJECT, timeout: float | None = None, is_online: bool = False) -> Cost:
    """Runs a command to its end. Only one that `is_online` is told of the user's proxies."""
    environment = {
        name: value for name, value in os.environ.items() if is_online or not name.lower().endswith("_proxy")
    }
    ended, stopped, samples = threading.Event(), threading.Event(), [0]

    def watch() -> None:
        while not ended.wait(SECONDS_BETWEEN_SAMPLES):
            family = _family(process.pid)
            samples.append(sum(map(_resident, family)))
            if timeout and time.perf_counter() - started > timeout:
                stopped.set()
                for member in family:
                    with suppress(psutil.Error):
                        member.kill()

    with TemporaryFile() as out, TemporaryFile() as err:
        started, cpu_before = time.perf_counter(), _cpu_of_children()
        process = subprocess.Popen(
            list(map(str, command)), cwd=cwd, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        threading.Thread(target=watch, daemon=True).start()
        status = process.wait()
        seconds = time.perf_counter() - started
        ended.set()
        out.seek(0)
        err.seek(0)
        if status:
            last_lines = (err.read() or out.read()).decode(errors="replace").splitlines()[-40:]
            message = "\n".join([f"{' '.join(map(str, command))} ended with status {status}:", *last_lines])
            raise TooSlow(message) if stopped.is_set() else Failed(message)
        return Cost(seconds, _cpu_of_children() - cpu_before, max(samples) >> 20, out.read().decode(errors="replace"))


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _family(pid: int) -> list[psutil.Process]:
    try:
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    except psutil.Error:
        return []


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
