"""Which reader a download needs. Servers often send a document as `application/octet-stream` or `text/plain`."""

import re

from webtoskill.readers import HTML, MARKDOWN, OFFICE, OPENAPI, PDF, TEXT
from webtoskill.readers.openapi.load import looks_like_description

MOST_MEGABYTES = 200  # of a PDF or an Office file
_BY_ENDING = {
    "pdf": PDF,
    **dict.fromkeys(("doc", "docx", "docm", "dotx", "odt", "rtf", "wps"), OFFICE),
    **dict.fromkeys(("xls", "xlsx", "xlsm", "xlsb", "xltx", "ods"), OFFICE),
    **dict.fromkeys(("ppt", "pptx", "pptm", "ppsx", "odp", "dps"), OFFICE),
    **dict.fromkeys(("md", "markdown", "mdx"), MARKDOWN),
    **dict.fromkeys(("txt", "text"), TEXT),
}
_ENDING = re.compile(r"\.([a-z]{1,8})$")
_OFFICE_TYPE = re.compile(r"msword|ms-word|ms-excel|ms-powerpoint|officedocument|opendocument|/rtf")
_DESCRIPTION = re.compile(r"\b(json|ya?ml)$|openapi|swagger|api-docs", re.IGNORECASE)
_UNSPECIFIC_TYPE = re.compile(r"octet-stream|download|text/plain|^$")
_OFFICE_MEMBER = re.compile(rb"word/document\.xml|xl/workbook\.xml|ppt/presentation\.xml")
_MARKDOWN_TITLE = re.compile(rb"^# \S.*\r?\n\r?\n", re.MULTILINE)
_MARKDOWN_BODY = re.compile(rb"^(#{2,3} \S.*\r?\n\r?\n|```)|\w\]\(\S+\)", re.MULTILINE)


def by_name(name: str) -> str:
    """The media type that the ending of a URL or a file's name suggests, or ""."""
    return _BY_ENDING.get(_ending(name), "")


def is_binary_name(name: str) -> bool:
    return by_name(name) in (PDF, OFFICE)


def is_whole_manual_name(name: str) -> bool:
    """Such as `llms-full.txt`."""
    return bool(re.search(r"/llms(-\w+)*\.txt$", name))


def is_data_name(name: str) -> bool:
    return _ending(name) in ("json", "yaml", "yml")


def may_be_description(name: str) -> bool:
    """Whether a URL or a media type may be that of an API description, which only the body tells for sure."""
    return bool(_DESCRIPTION.search(name.partition("?")[0]))


def may_be_readable(declared: str, name: str) -> bool:
    """Whether a large download is worth finishing."""
    if may_be_description(declared) or (_UNSPECIFIC_TYPE.search(declared) and may_be_description(name)):
        return True
    return bool(by_name(name)) or "pdf" in declared or "markdown" in declared or bool(_OFFICE_TYPE.search(declared))


def detect(declared: str, name: str, body: bytes) -> str:
    """The media type of READERS that fits, or else the declared one. `name` is the URL or the file's name."""
    if body[:1024].lstrip().startswith(b"%PDF-"):
        return PDF
    if body.startswith(b"PK") and _OFFICE_MEMBER.search(body[-65536:]):
        return OFFICE
    if looks_like_description(body):
        return OPENAPI
    if declared == HTML:
        return HTML
    if "pdf" in declared or _OFFICE_TYPE.search(declared):
        # Windows servers declare CSV as Excel.
        return PDF if "pdf" in declared else "text/csv" if _ending(name) == "csv" else OFFICE
    if is_binary_name(name):
        return by_name(name)
    if "markdown" in declared:
        return MARKDOWN
    return _text_type(declared, name, body) if _UNSPECIFIC_TYPE.search(declared) else declared


def _text_type(declared: str, name: str, body: bytes) -> str:
    named = by_name(name)
    # Scripts, checksums and settings are served as plain text too.
    if not (named or (declared == TEXT and not _ending(name))):
        return f"{declared}; not a page" if declared == TEXT else declared
    is_markdown = named == MARKDOWN or (_MARKDOWN_TITLE.search(body[:2000]) and _MARKDOWN_BODY.search(body[:20_000]))
    return MARKDOWN if is_markdown else TEXT


def _ending(name: str) -> str:
    path = "" if "#" in name else name.partition("?")[0].split("://", 1)[-1]
    found = _ENDING.search(path.lower()) if "/" in path or "://" not in name else None
    return found[1] if found else ""
