import pytest

from webtoskill.content.description import describe, opening_paragraphs, without_banners

REAL = "Jobs wait in a queue until a worker is free."


@pytest.mark.parametrize(
    "notice",
    [
        "Copyright © 1996–2026 The Widget Development Group",
        "© 2026 Widget Ltd. All rights reserved.",
        "Written by the Widget team · 5 min read",
        "Estimated reading time: 12 minutes in all",
        "本文约 2000 字，预计阅读时长 7 分钟",
        "Last updated on 4 May 2026 by the release team",
        "You are reading the documentation for an old version of Widget.",
        "> **Warning**\n>\n> Widget 3 is out now, and you should upgrade.",
        "[Edit this page on the hosting site](https://a.test/) now",
        "```\nthis line is code and describes no page at all\n```",
    ],
)
def test_a_notice_is_no_description(notice):
    assert describe("", f"# Queues\n\n{notice}\n\n{REAL}\n") == REAL


@pytest.mark.parametrize(
    "text",
    ["Copyright headers are added to each file by this rule.", "Reads time out after 5 minutes unless you say so."],
)
def test_a_sentence_about_such_things_is_one(text):
    assert describe("", f"# Rules\n\n{text}\n\n{REAL}\n") == text


def test_the_declared_description_comes_first_unless_it_is_a_notice():
    assert describe("All about queues.", REAL) == "All about queues."
    assert describe("Copyright 2026 Widget Ltd", REAL) == describe("---", REAL) == REAL


def test_a_page_of_terms_is_described_by_the_first_ones_text():
    assert describe("", f"# API\n\n- `put()`\n\n  {REAL}\n") == REAL


@pytest.mark.parametrize(
    ("showing", "others", "is_banner"),
    [(3, 5, True), (2, 0, False), (6, 14, True), (6, 15, False)],
)
def test_a_paragraph_that_opens_many_pages_is_a_banner(showing, others, is_banner):
    banner = "Our conference is in May, so get a ticket now!"
    described = without_banners([banner] * showing + [""] * others, lambda at: f"{banner}\n\n{at}: {REAL}")
    assert described[0] == (f"0: {REAL}" if is_banner else banner)


def test_a_description_that_all_pages_declare_is_no_banner():
    assert without_banners(["All about Widget."] * 9, lambda at: f"{at}: {REAL}") == ["All about Widget."] * 9


@pytest.mark.parametrize(("length", "description"), [(300, "x" * 300), (301, "x" * 299 + "…")])
def test_a_long_description_is_cut(length, description):
    assert describe("x" * length, "") == description


@pytest.mark.parametrize(
    ("text", "is_label"), [("x" * 29, True), ("x" * 30, False), ("文" * 9, True), ("文" * 11, False)]
)
def test_a_short_paragraph_is_a_label(text, is_label):
    assert describe("", f"{text}\n\n{REAL}") == (REAL if is_label else text)


@pytest.mark.parametrize(("lines", "description"), [(79, REAL), (80, "")])
def test_only_the_first_lines_are_read(lines, description):
    assert describe("", "# A\n" * lines + REAL) == description


@pytest.mark.parametrize(("characters", "description"), [(19_900, REAL), (20_000, "")])
def test_only_the_first_characters_are_read(characters, description):
    assert describe("", f"{'#' * characters}\n{REAL}") == description


def test_four_paragraphs_are_candidates():
    paragraphs = [f"{number}: {REAL}" for number in range(5)]
    assert opening_paragraphs("\n\n".join(paragraphs)) == paragraphs[:4]
