"""A PDF, an Office file or an API description as one Markdown file."""

from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path

from w3lib.url import parse_data_uri

from webtoskill import readers, urls
from webtoskill.content.clean.template import Template
from webtoskill.content.image_files import as_image_file
from webtoskill.content.write.links import localize_markdown
from webtoskill.crawl.workers import run_in_new_process
from webtoskill.errors import WebToSkillError
from webtoskill.outputs.extract.saved_page import NOWHERE
from webtoskill.portable.headings import headings
from webtoskill.profiles import Profile
from webtoskill.readers import detect
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Saved
from webtoskill.records.reading import Page, Part
from webtoskill.store import files


def is_readable(file: Path) -> bool:
    """Whether it is one of these, by its ending or its content."""
    if detect.is_binary_name(file.as_uri()):
        return True
    with suppress(OSError):  # whichever reader comes next says why
        if file.stat().st_size <= detect.MOST_MEGABYTES * 1_000_000:
            return detect.detect("", "", file.read_bytes()) in (readers.PDF, readers.OFFICE, readers.OPENAPI)
    return False


def read(file: Path) -> tuple[Page, Sequence[Part]]:
    """The file's first page, and its further ones."""
    if file.stat().st_size > detect.MOST_MEGABYTES * 1_000_000:
        raise WebToSkillError(f"{file} is over the limit of {detect.MOST_MEGABYTES} MB for a document; split it.")
    try:
        data = file.read_bytes()
    except OSError as error:
        raise WebToSkillError(f"Cannot read {file} ({error.strerror}); check its permissions.") from None
    url = NOWHERE + file.as_uri().removeprefix("file://")
    resource = readers.Resource(url, detect.detect("", url, data), data)
    try:
        reading = run_in_new_process(readers.read, resource, Profile(), Template())
    except (Unreadable, BrokenProcessPool) as error:
        why = f"{error.reason} ({error.detail})" if isinstance(error, Unreadable) else "the parser crashed or hung"
        hint = "with MINERU_TOKEN set, --engine mineru uploads it to a service that also reads scans"
        if resource.media_type == readers.OPENAPI:
            hint = "correct it and try again"
        raise WebToSkillError(f"{file.name} failed: {why}; {hint}.") from None
    assert reading.page
    return reading.page, reading.parts


def as_one_file(first: Page, parts: Sequence[Part | Saved], out_dir: Path, stem: str) -> str:
    """The pages in a row under the first one's title. Their figures are written to `out_dir/stem`."""

    def figure(address: str) -> str:
        if not address.startswith("data:") or not (image := as_image_file(parse_data_uri(address).data)):
            return address
        data, ending = image
        path = f"{stem}/{urls.digest(data, 16)}.{ending}"
        files.write(out_dir / path, data)
        return path

    texts = [first.markdown, *(_demoted(part.page.markdown, len(part.trail) + 1) for part in parts)]
    return localize_markdown("\n".join(texts), lambda link: link.replace(NOWHERE, "file://", 1), figure)


def _demoted(markdown: str, levels: int) -> str:
    lines = markdown.split("\n")
    for index, level, *_ in list(headings(lines)):
        lines[index] = "#" * min(levels, 6 - level) + lines[index]
    return "\n".join(lines)
