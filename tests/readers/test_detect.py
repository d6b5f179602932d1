import pytest

from webtoskill import readers
from webtoskill.readers import HTML, MARKDOWN, OFFICE, PDF, TEXT
from webtoskill.readers.detect import detect

from support.documents import docx, paragraph

BYTES = "application/octet-stream"


@pytest.mark.parametrize(
    ("declared", "path", "body", "found"),
    [
        (BYTES, "/get?id=1", b"%PDF-1.7", PDF),
        (HTML, "/get", b"%PDF-1.7", PDF),
        (BYTES, "/a.PDF?v=2", b"broken", PDF),
        (HTML, "/a.pdf", b"<html>Please log in", HTML),
        ("application/zip", "/get", docx(paragraph("a")), OFFICE),
        ("application/msword", "/get", b"\xd0\xcf", OFFICE),
        ("text/x-markdown", "/a", b"a", MARKDOWN),
        (BYTES, "/a.md", b"a", MARKDOWN),
        (TEXT, "/a.md.txt", b"# A\n\n## B\n\ntext", MARKDOWN),
        (TEXT, "/a.txt", b"# a comment\n\nkey = 1", TEXT),
        (TEXT, "/v1.2/README", b"text", TEXT),
        (TEXT, "", b"text", TEXT),
        (TEXT, "/install.sh", b"echo", None),
        (BYTES, "/get", b"\0", None),
        ("application/zip", "/a.zip", b"PK\3\4", None),
        ("application/vnd.ms-excel", "/a.csv", b"a,b", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_body_the_declared_type_and_the_ending_choose_the_reader(declared, path, body, found):
    media_type = detect(declared, f"https://example.com{path}", body)
    assert media_type == found if found else not readers.can_read(media_type)
