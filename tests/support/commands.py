"""Running the product as users do, and reading what it leaves."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent
PROJECT = Path(__file__).parents[2]


def environment(**extra):
    """This process's variables without any proxy, so that traffic stays on loopback."""
    return {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")} | extra


def run(program, *args, cwd=None, env=None, status=0, timeout=180, memory_mb=None, largest_file_kb=None):
    def set_limits():
        if memory_mb:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_mb << 20,) * 2)
        if largest_file_kb:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file_kb << 10,) * 2)

    done = subprocess.run(
        [BIN / program, *map(str, args)],
        cwd=cwd,
        env=environment(**(env or {})),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        preexec_fn=set_limits if memory_mb or largest_file_kb else None,
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def webtoskill(*args, **options):
    return run("webtoskill", *args, **options)


def scrapy_crawl(spider, *args, **options):
    return run("scrapy", "crawl", spider, *args, cwd=PROJECT, **options)


def json_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]
