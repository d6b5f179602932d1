import pytest

from webtoskill.readers.repeats import new_parts


def prose(name, count):
    return " ".join(f"{name}{number}" for number in range(count)) + "\n"


SITE = [prose("pump", 1000), prose("valve", 4000)]


def test_an_edition_with_its_own_cover_contents_and_markup_is_a_repeat():
    contents = "".join(f"Chapter about thing {n} … [{n}](https://a.example/m.pdf#page={n})\n" for n in range(50))
    assert new_parts(
        [[prose("licence", 300), contents, SITE[0].upper().replace(" ", "</em> <em>"), SITE[1]]], SITE
    ) == [[False] * 4]


@pytest.mark.parametrize(
    ("chapter", "new", "is_kept"),
    [
        ("", 12, False),
        ("", 20, True),
        (SITE[0], 40, False),
        (SITE[0], 70, True),
        (SITE[1], 90, False),
        (SITE[1], 110, True),
    ],
    ids=range(6),
)
def test_a_chapter_with_text_of_its_own_is_kept_with_the_cover(chapter, new, is_kept):
    assert new_parts([["Manual", SITE[0], chapter + prose("tank", new)]], SITE) == [[is_kept, False, is_kept]]


def test_a_cover_with_much_text_is_kept():
    assert new_parts([[prose("preface", 500), *SITE]], SITE) == [[True, False, False]]


def test_a_document_that_is_mostly_new_is_kept_whole():
    assert new_parts([["Manual", SITE[0], prose("tank", 1100)], ["Short"]], SITE) == [[True] * 3, [True]]
