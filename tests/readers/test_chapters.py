from webtoskill.readers.chapters import LONGEST_CHAPTER, LONGEST_UNCUT, Block, cut
from webtoskill.records.reading import SourceKind

URL = "https://example.com/manual.pdf"


def heading(title, level, page=0):
    return Block(title, 0, level, title, f"page={page}" if page else "")


def body(size, page=0):
    return Block("<p>Text</p>", size, place=f"page={page}" if page else "")


def outline(*blocks):
    return [
        (part.url.removeprefix(URL), part.page.title, part.trail) for part in cut(blocks, URL, "Manual", SourceKind.PDF)
    ]


def test_a_short_document_is_one_page():
    assert outline(heading("A", 1, 1), body(LONGEST_UNCUT), heading("B", 1, 2)) == [("", "Manual", ())]


def test_a_long_document_is_cut_at_its_chapters_and_lists_them():
    blocks = [heading("A", 1, 1), body(LONGEST_UNCUT), heading("A1", 3, 2), body(1), heading("B", 1, 2)]
    first, a, b = cut(blocks, URL, "Manual", SourceKind.PDF)
    assert first.page.markdown == f"# Manual\n\n- [A]({a.url})\n- [B]({b.url})\n"
    assert (a.url, a.page.markdown) == (f"{URL}#page=1", "# A\n\nText\n\n## A1\n\nText\n")


def test_a_long_chapter_is_cut_again_and_no_two_pages_share_a_url():
    blocks = [
        heading("A", 1, 1),
        heading("A1", 2, 1),
        body(LONGEST_CHAPTER),
        heading("A2", 2, 9),
        body(1),
        heading("B", 1, 10),
    ]
    assert outline(*blocks)[1:] == [
        ("#page=1", "A", ()),
        ("#page=1&part=2", "A1", ("A",)),
        ("#page=9", "A2", ("A",)),
        ("#page=10", "B", ()),
    ]
    blocks[2] = body(LONGEST_CHAPTER - 1)
    assert len(outline(*blocks)) == 3


def test_a_document_without_headings_is_cut_by_size():
    assert outline(body(LONGEST_CHAPTER, 1), body(1, 30)) == [("", "Manual", ()), ("#page=30", "Manual (2)", ())]


def test_chapters_without_pages_are_cited_by_name():
    assert outline(heading("Guide", 1), heading("Get going", 2), body(LONGEST_UNCUT + 1), heading("安装", 2)) == [
        ("", "Guide", ()),
        ("#get-going", "Get going", ()),
        ("#%E5%AE%89%E8%A3%85", "安装", ()),
    ]
