"""Results as Markdown on stdout, and as JSON files."""

import json
import os
import platform
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import psutil

from bench.measure import PROJECT

Row = dict[str, Any]


@dataclass
class Table:
    name: str  # of its JSON file
    title: str
    rows: list[Row]
    details: dict[str, Any] = field(default_factory=dict)  # for the JSON only

    def markdown(self) -> str:
        columns = list(dict.fromkeys(column for row in self.rows for column in row))
        lines = [columns, ["---"] * len(columns), *([_cell(row.get(name)) for name in columns] for row in self.rows)]
        return "\n".join([f"### {self.title}\n", *(f"| {' | '.join(cells)} |" for cells in lines), ""])

    def save(self, folder: Path) -> None:
        commit = subprocess.run(["git", "describe", "--always", "--dirty"], cwd=PROJECT, capture_output=True, text=True)
        origin = {"date": time.strftime("%Y-%m-%d"), "commit": commit.stdout.strip(), "hardware": hardware()}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.name}.json").write_text(json.dumps(origin | vars(self), indent=1) + "\n", encoding="utf-8")


def hardware() -> str:
    memory = psutil.virtual_memory().total >> 30
    return f"{os.cpu_count()} {platform.machine()} cores, {memory} GB, Python {platform.python_version()}"


def progress(text: str) -> None:
    click.echo(text, err=True)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "NO"
    if isinstance(value, float):
        return f"{value:.3f}" if value < 1 else f"{value:.2f}"
    return "" if value is None else str(value).replace("|", r"\|")
