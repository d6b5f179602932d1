import pytest

from webtoskill.readers.repeats import KnownText


def prose(name, count):
    return " ".join(f"{name}{number}" for number in range(count)) + "\n"


PUMPS, VALVES = prose("pump", 1000), prose("valve", 4000)
SITE = KnownText([("/pumps", PUMPS), ("/valves", VALVES)])


def kept(*parts):
    return SITE.compare(parts)[0]


def test_an_edition_with_its_own_cover_contents_and_markup_is_a_repeat():
    contents = "".join(f"Chapter about thing {n} … [{n}](https://a.example/m.pdf#page={n})\n" for n in range(50))
    parts = [prose("licence", 300), contents, PUMPS.upper().replace(" ", "</em> <em>"), VALVES]
    assert SITE.compare(parts) == ([False] * 4, "/valves")


@pytest.mark.parametrize(
    ("chapter", "new", "is_kept"),
    [("", 12, False), ("", 20, True), (PUMPS, 40, False), (PUMPS, 70, True), (VALVES, 90, False), (VALVES, 110, True)],
    ids=range(6),
)
def test_a_chapter_with_text_of_its_own_is_kept_with_the_cover(chapter, new, is_kept):
    assert kept("Manual", PUMPS, chapter + prose("tank", new)) == [is_kept, False, is_kept]


@pytest.mark.parametrize(("every", "is_kept"), [(30, False), (12, True)])
def test_the_same_sentences_about_another_subject_are_no_repeat(every, is_kept):
    assert kept(" ".join(word if n % every else "tank" for n, word in enumerate(PUMPS.split()))) == [is_kept]


def test_a_cover_with_much_text_is_kept():
    assert kept(prose("preface", 500), PUMPS, VALVES) == [True, False, False]


def test_a_document_that_is_mostly_new_is_kept_whole():
    assert kept("Manual", PUMPS, prose("tank", 1100)) == [True] * 3
    assert kept("Short") == [True]


def test_a_short_page_is_no_repeat_for_sharing_a_stock_phrase():
    assert kept("# Tanks\n\nAll about tanks " + prose("pump", 8)) == [True]
    assert kept(prose("pump", 8)) == [False]
