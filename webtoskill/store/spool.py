"""A temporary file that holds pages while they wait, so that memory does not grow with the site."""

import pickle
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any


class Spool:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._size = 0

    def put(self, value: object) -> int:
        """Appends the value, and returns the position to read it from."""
        position = self._size
        with self.path.open("ab") as file:
            self._size += file.write(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))
        return position

    def read(self, positions: Iterable[int]) -> Iterator[Any]:
        with self.path.open("rb") as file:
            for position in positions:
                file.seek(position)
                yield pickle.load(file)
