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


@dataclass(frozen=True)
class Cost:
    seconds: float
    summed_mb: int  # the most resident memory that all its processes held at one time
    stdout: str


def measure(command: Command, cwd: Path = PROJECT, children_only: bool = False) -> Cost:
    """`children_only` leaves out the memory of a command that is only a harness."""
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    ended, samples = threading.Event(), [0]

    def sample() -> None:
        while not ended.wait(SECONDS_BETWEEN_SAMPLES):
            with suppress(psutil.Error):
                root = psutil.Process(process.pid)
                family = root.children(recursive=True) + ([] if children_only else [root])
                samples.append(sum(map(_resident, family)))

    with TemporaryFile() as out, TemporaryFile() as err:
        started = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=cwd, env=environment, stdin=subprocess.DEVNULL, stdout=out, stderr=err
        )
        threading.Thread(target=sample, daemon=True).start()
        status = process.wait()
        seconds = time.perf_counter() - started
        ended.set()
        out.seek(0)
        err.seek(0)
        if status:
            last_lines = (err.read() or out.read()).decode(errors="replace").splitlines()[-40:]
            raise Failed("\n".join([f"{' '.join(map(str, command))} ended with status {status}:", *last_lines]))
        return Cost(seconds, max(samples) >> 20, out.read().decode())


def _resident(process: psutil.Process) -> int:
    try:
        return int(process.memory_info().rss)
    except psutil.Error:
        return 0
