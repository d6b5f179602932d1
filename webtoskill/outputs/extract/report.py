"""What `extract` prints, whether it succeeds or not."""

from dataclasses import dataclass, field
from pathlib import Path

from webtoskill.portable.text import printable
from webtoskill.store import files

LOCAL, MINERU = "web_fetch", "mineru"


@dataclass
class Report:
    source_url: str
    engine: str = LOCAL
    markdown: str = ""
    out_dir: Path | None = None
    markdown_path: Path | None = None
    zip_path: Path | None = None
    addresses: list[str] = field(default_factory=list)  # other than `source_url`, that the text came through
    notes: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return self.markdown_path is not None

    def save(self, out_dir: Path, name: str, markdown: str) -> None:
        markdown = printable(markdown)  # MinerU's text and a saved file's have not been through our parser
        files.write(out_dir / name, markdown)
        self.out_dir, self.markdown_path, self.markdown = out_dir, out_dir / name, markdown

    def cut(self, most: int) -> None:
        if 0 < most < len(self.markdown):
            share = f"{most} of {len(self.markdown)} characters"
            self.notes.append(f"The text is truncated to {share}; all of it is in {self.markdown_path}.")
            self.markdown = self.markdown[:most]

    def as_json(self) -> dict[str, object]:
        paths = {"out_dir": self.out_dir, "markdown_path": self.markdown_path, "zip_path": self.zip_path}
        sources = filter(None, (self.source_url, *self.addresses, self.markdown_path))
        return {
            "ok": self.ok,
            "source_url": self.source_url,
            "engine": self.engine,
            "markdown": self.markdown,
            "artifacts": {name: path and str(path) for name, path in paths.items()},
            "sources": list(dict.fromkeys(map(str, sources))),
            "notes": list(map(printable, self.notes)),
        }
