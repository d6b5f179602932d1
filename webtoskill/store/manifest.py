"""`manifest.json`: what the next refresh needs to know of a crawl beyond its index. Format 1 folders may lack it."""

import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Self

NAME = "manifest.json"


@dataclass
class Manifest:
    """A page's key is that of the URL at which it was crawled, whatever URL a pipeline then gave it."""

    aliases: dict[str, str] = field(default_factory=dict)  # page key -> the key that the page is saved under
    crawled_urls: dict[str, str] = field(default_factory=dict)  # a URL that a pipeline gave a page -> its own
    anchors: dict[str, dict[str, str]] = field(default_factory=dict)  # by page key: `Page.anchors`
    fingerprints: dict[str, str] = field(default_factory=dict)  # by page key
    images: dict[str, str] = field(default_factory=dict)  # digest of an image's URL -> its path
    notices: list[list[int]] = field(default_factory=list)  # of the run's outages, as hashes of their word pairs
    stubs: dict[str, int] = field(default_factory=dict)  # fingerprint of a doubted page that names a successor -> runs
    robots_txt: dict[str, str] = field(default_factory=dict)  # by origin
    inputs: str = ""  # a digest of all that the page files were written from

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            stored = json.loads((folder / NAME).read_bytes())
            return cls(**{part.name: stored[part.name] for part in fields(cls) if part.name in stored})
        except (FileNotFoundError, ValueError, TypeError):
            return cls()

    def dump(self) -> str:
        return json.dumps(vars(self))
