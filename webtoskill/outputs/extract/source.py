"""What the user asked to extract: an address or a file, a page or a document, public or private."""

import re
import socket
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from webtoskill import urls
from webtoskill.access import Access
from webtoskill.errors import WebToSkillError
from webtoskill.portable.addresses import AddressRule, endpoint
from webtoskill.store import files

_DOCUMENT = re.compile(r"\.(pdf|docx?|pptx?|xlsx?|png|jpe?g)$", re.IGNORECASE)
_DOCUMENT_TYPE = re.compile(r"pdf|msword|ms-powerpoint|ms-excel|officedocument|image/(png|jpeg)", re.IGNORECASE)
_AS_A_PATH = re.compile(
    r"[.~]{0,2}[/\\](?!/)|[a-z]:[/\\]|[^.:]*(\.[^./:]+)*\.(x?html?|pdf|docx?|pptx?|xlsx?|od[tsp]|rtf|txt|json|ya?ml)$",
    re.IGNORECASE,
)
_INNER_NAME = re.compile(r"[^.:]+|.*\.(local|localdomain|internal|intranet|lan|corp|home|home\.arpa)")
_DOMAIN = re.compile(r"[\w-]+(\.[\w-]+)+")


@dataclass(frozen=True)
class Source:
    typed: str
    url: str = ""
    file: Path | None = None

    @classmethod
    def parse(cls, typed: str) -> "Source":
        text = typed.strip()
        is_file_url = text.lower().startswith("file:")
        path = Path(url2pathname(urlsplit(text).path) if is_file_url else text)
        if "://" in text and not is_file_url:
            return cls(typed, url=Access.given([typed]).urls[0])
        if path.is_file():
            return cls(typed, file=path.resolve())
        if is_file_url or _AS_A_PATH.match(text):
            raise WebToSkillError(
                f"There is no file {urls.shown(str(path))}; check the path, or begin an address with https://."
            )
        return cls(typed, url=Access.given([typed]).urls[0])

    @property
    def shown(self) -> str:
        """The original, completed if it had no scheme."""
        return str(self.file) if self.file else urls.shown(self.typed) if "://" in self.typed else self.url

    @property
    def stem(self) -> str:
        """For the files made from it; no other source has the same."""
        if self.file:
            return f"{urls.slug(self.file.stem)[:70] or 'page'}-{urls.digest(str(self.file), 8)}"
        return urls.file_stem(self.url)

    @property
    def is_document(self) -> bool:
        return bool(_DOCUMENT.search(self.file.name if self.file else urlsplit(self.url).path))

    def is_private(self, is_listed: bool) -> bool:
        """Whether telling an outside service of it could give something away. A listed domain is meant to go there."""
        if self.file:
            return True
        scheme, host, port = endpoint(self.url)
        if _INNER_NAME.fullmatch(host.rstrip(".")):
            return True
        try:
            AddressRule([]).route(scheme, host, port)
        except socket.gaierror:
            return not is_listed  # perhaps a company's, seen from outside its network
        except OSError:
            return True
        return False

    def is_on(self, domains: list[str]) -> bool:
        return urls.host_matches(self.url, [form for domain in domains for form in (domain, f"*.{domain}")])


def is_document_type(content_type: str) -> bool:
    return bool(_DOCUMENT_TYPE.search(content_type))


def difficult_domains(user_file: Path | None) -> list[str]:
    built_in = resources.files("spiders_config").joinpath("difficult-domains.txt").read_text(encoding="utf-8")
    return _domains(built_in, "difficult-domains.txt") + (
        _domains(files.read_text(user_file), user_file) if user_file else []
    )


def _domains(text: str, name: object) -> list[str]:
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if entry := line.partition("#")[0].strip().lstrip("*."):
            url = urls.clean(entry if "://" in entry else f"https://{entry}") or ""
            if not _DOMAIN.fullmatch(host := urlsplit(url).hostname or ""):
                raise WebToSkillError(f"{name}, line {number}: {entry!r} is not a domain; write one such as zhihu.com.")
            found.append(host)
    return found
