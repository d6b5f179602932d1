import base64
import itertools
import random
import re
import zlib
from collections import Counter

import pypdfium2
import pytest

from webtoskill.readers.pdf import read
from webtoskill.readers.pdf.read import read_pdf
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason

from support.documents import image, lines, pdf, rule, text, turned

URL = "https://example.com/manual.pdf"
PROSE = [
    "The pump moves water from the lower tank to the upper one, and",
    "stops when the float in the upper tank has risen to its highest mark,",
    "so that nothing spills.",
]
BODY = lines(PROSE, 500)
JOINED = " ".join(PROSE)


def markdown(*pages, **options):
    """Without the title."""
    (part,) = read_pdf(pdf(*pages, **{"title": "Manual"} | options), URL)
    return part.page.markdown.removeprefix("# Manual\n").strip()


def problem(data):
    with pytest.raises(Unreadable) as raised:
        read_pdf(data, URL)
    return raised.value.reason


@pytest.mark.parametrize(("gap", "joint"), [(12, " "), (16, "\n\n")])
def test_lines_are_one_paragraph_until_a_gap(gap, joint):
    page = lines(PROSE[:1], 200) + lines(PROSE[1:], 200 + gap) + BODY + lines(PROSE, 600)
    assert markdown(page).startswith(f"{PROSE[0]}{joint}{PROSE[1]} {PROSE[2]}\n\n")


def test_a_short_line_ends_its_paragraph():
    assert markdown(lines(["Acme Ltd", "12 Mill Lane", *PROSE], 200)) == f"Acme Ltd\n\n12 Mill Lane\n\n{JOINED}"


def test_a_paragraph_goes_on_past_a_footnote_and_the_end_of_its_page():
    note = text("1", 697, size=6) + text("Measured at sea level.", 700, x=76, size=8)
    assert (
        markdown(lines(PROSE[:2], 600) + note, lines(PROSE[2:], 200))
        == f"{JOINED}\n\n<sup>1</sup>Measured at sea level."
    )


def test_only_the_hyphens_that_break_words_are_dropped():
    rows = [
        "The configuration of a read-only volume is kept apart, as the config-",
        "uration of any other volume is, and a volume that has become read-",
        "only stays so until an operator with the right to do so has it remoun-",
        "ted.",
    ]
    assert re.search("the configuration of any .* become read-only stays .* remounted", markdown(lines(rows, 200)))


def test_a_document_that_breaks_no_words_keeps_its_hyphens():
    assert "drip-proof" in markdown(lines([PROSE[0] + " is drip-", "proof."], 200))


@pytest.mark.parametrize(("size", "mark"), [(11, ""), (12, "## ")])
def test_larger_type_makes_a_heading(size, mark):
    assert markdown(BODY + text("Priming", 600, size=size)) == f"{JOINED}\n\n{mark}Priming"


def test_headings_rank_by_size_and_number():
    page = text("Chapter 1", 180, size=16) + text("Pumps", 210, size=20) + text("1.1 Priming", 250, size=14)
    page += text("1.1.1 By hand", 280, font="bold") + text("Never run it dry.", 310, font="bold")
    assert markdown(BODY, page).split("\n\n")[1:] == [
        "## Chapter 1 Pumps",
        "### 1.1 Priming",
        "#### 1.1.1 By hand",
        "**Never run it dry.**",
    ]


def test_a_bookmark_makes_a_heading_of_ordinary_type():
    assert markdown(BODY + text("2 Priming", 600), bookmarks=[("Priming", 1)]).endswith("## 2 Priming")


def test_an_entry_of_the_contents_is_no_heading():
    assert markdown(BODY + text("Pumps . . . . . . . . 12", 600, size=14)).endswith("\n\nPumps … 12")


def test_code_keeps_its_indentation_blank_lines_and_quotes_across_pages():
    first = BODY + text("def f(x):", 600, font="code") + text("y  = ’a’", 612, x=96, font="code")
    first += text("# why", 612, x=156, font="italic") + text("return y", 636, x=96, font="code")
    code = "def f(x):\n    y  = 'a'  # why\n\n    return y\nf(1)"
    assert markdown(first, text("f(1)", 200, font="code")) == f"{JOINED}\n\n```\n{code}\n```"


def test_code_within_a_sentence_stays_there():
    page = lines(PROSE[:2], 200) + text("/etc/pump/limits.conf", 224, font="code")
    assert markdown(page) == f"{PROSE[0]} {PROSE[1]} `/etc/pump/limits.conf`"


def test_an_underscore_that_is_drawn_as_a_rule_is_a_character():
    page = BODY + text("size", 600) + "88 192 3 0.4 re f\n" + text("t", 600, x=91.5)
    assert markdown(page).endswith("size_t")


def test_lists_nest_and_hold_what_is_indented():
    page = text("1. Open the valve.", 200) + text("• slowly", 214, x=90) + text("• fully", 228, x=90)
    page += text("2. Start it:", 242) + text("pump on", 258, x=84, font="code") + BODY
    listed = "1. Open the valve.\n   - slowly\n   - fully\n\n2. Start it:\n\n   ```\n   pump on\n   ```"
    assert markdown(page) == f"{listed}\n\n{JOINED}"


def test_a_dot_before_a_line_is_a_bullet():
    assert markdown("80 593 3 3 re f\n" + text("slowly", 200, x=90) + BODY).startswith("- slowly\n")


def grid(top, count):
    walls = "".join(rule(x, top, x, top + 30 * count) for x in (70, 130, 300))
    return walls + "".join(rule(70, top + 30 * row, 300, top + 30 * row) for row in range(count + 1))


def row(y, first, *second):
    return text(first, y) + lines(second, y, x=133)


def test_a_ruled_table_goes_on_over_a_page_without_its_repeated_head():
    first = grid(600, 2) + row(612, "Name", "Use") + row(642, "maximum_rate", "The most litres", "in a minute")
    second = grid(200, 2) + row(212, "Name", "Use") + row(242, "head", "Height") + rule(133, 244, 160, 244)
    table = "| Name | Use |\n| --- | --- |\n| maximum_rate | The most litres in a minute |\n| head | Height |"
    assert markdown(BODY + first, second) == f"{JOINED}\n\n{table}"


def test_cells_that_line_up_are_a_table_without_rules():
    page = row(200, "Name", "Use") + row(214, "rate", "The most litres", "in a minute") + row(240, "head", "Height")
    assert "| Name | Use |\n| --- | --- |\n| rate | The most litres in a minute |\n| head | Height |" in markdown(
        page + BODY
    )


def test_two_columns_are_read_one_after_the_other():
    left, right = (
        [f"{side} column, line {word} of ten, long enough to wrap" for word in "abcdefghij"]
        for side in ("left", "right")
    )
    found = markdown(lines(left, 200) + lines(right, 200, x=320))
    assert found == " ".join(left + right)


def test_what_is_drawn_last_is_read_where_it_stands():
    page = text("Before:", 200) + BODY + text("pump on", 300, font="code")
    assert markdown(page) == f"Before:\n\n```\npump on\n```\n\n{JOINED}"


def test_a_sideways_page_is_read_upright():
    (part,) = read_pdf(turned(pdf(BODY, title="Manual")), URL)
    assert part.page.markdown == f"# Manual\n\n{JOINED}\n"


def test_running_headers_page_numbers_logos_and_watermarks_are_dropped():
    watermark = "BT /text 40 Tf 0.7 0.7 -0.7 0.7 200 300 Tm (DRAFT) Tj ET\n"
    pages = [
        text(f"About {name}", 40)
        + text(str(n), 40, x=500)
        + image(300, 20, 40, 40)
        + watermark
        + BODY
        + text("Acme", 760)
        for n, name in enumerate(("pumps", "valves", "tanks", "pipes"), 7)
    ]
    assert markdown(*pages) == "\n\n".join([JOINED] * 4)


def test_what_merely_opens_several_pages_is_kept():
    pages = [text("Note", 80) + BODY] * 3 + [text(f"Chapter {n}", 100, size=20) + BODY for n in range(4, 16)]
    found = markdown(*pages)
    assert (found.count("Note"), found.count("## Chapter")) == (3, 12)


def test_links_are_kept():
    found = markdown(text("Acme", 200) + BODY, links=[(1, (70, 190, 100, 204), "https://acme.example/")])
    assert found.startswith("[Acme](https://acme.example/)")


@pytest.mark.parametrize(("side", "count"), [(25, 0), (35, 1)])
def test_a_picture_is_a_figure_and_an_icon_is_not(side, count):
    found = re.findall(
        r"!\[Figure on page 1\]\(data:image/png;base64,(.*)\)\n\nThe pump", markdown(BODY + image(72, 300, side, side))
    )
    assert len(found) == count
    for png in map(base64.b64decode, found):
        assert zlib.decompressobj().decompress(png[41:])[:4] == b"\0\xff\0\0"


def test_a_drawing_is_a_figure_with_its_labels():
    drawing = rule(100, 200, 200, 300) + rule(200, 300, 300, 200) + rule(100, 300, 300, 220) + text("inlet", 250, x=180)
    assert re.fullmatch(rf"!\[Figure on page 1\]\(.*\)\n\ninlet\n\n{JOINED}", markdown(drawing + BODY))


def test_figures_past_the_limit_are_named(monkeypatch):
    monkeypatch.setattr(read, "MOST_FIGURE_BYTES", 1)
    (part,) = read_pdf(pdf(image(72, 200, 50, 50) + image(72, 300, 50, 50) + BODY), URL)
    assert (len(part.page.images), part.page.missing) == (1, ["PDF figure past the limit"])
    assert "(Figure on page 1: see the PDF.)" in part.page.markdown


def test_a_scanned_page_among_others_is_kept_as_a_picture_and_reported():
    (part,) = read_pdf(pdf(BODY, image(0, 0, 612, 792)), URL)
    assert "![Page 2, whose text was not read]" in part.page.markdown
    assert part.page.missing == ["PDF page without readable text"]


def test_a_heading_is_cited_by_its_page_and_a_page_leads_to_its_heading():
    (part,) = read_pdf(pdf(BODY, text("Priming", 200, size=14) + BODY, BODY, title="Manual"), URL)
    assert part.page.heading_ids["priming"] == "page=2"
    assert part.page.anchors["page=3"] == "priming"


def test_the_title_is_the_largest_heading_if_the_properties_name_a_file():
    (part,) = read_pdf(pdf(text("Pump manual", 200, size=20) + BODY, title="Microsoft Word - x.doc"), URL)
    assert part.page.markdown == f"# Pump manual\n\n{JOINED}\n"


def test_files_that_cannot_be_read_say_why(monkeypatch):
    assert problem(pdf(image(0, 0, 612, 792))) is Reason.SCANNED
    assert problem(pdf(BODY, locked=True)) is Reason.LOCKED
    assert problem(pdf(BODY, BODY)[:-40]) is Reason.DAMAGED
    assert problem(b"%PDF-1.4\nnothing\n%%EOF") is Reason.DAMAGED
    assert problem(pdf("")) is Reason.EMPTY
    monkeypatch.setattr(read, "MOST_PAGES", 2)
    assert read_pdf(pdf(BODY, BODY), URL)
    assert problem(pdf(BODY, BODY, BODY)) is Reason.TOO_LARGE


@pytest.mark.parametrize(
    "page",
    [
        lambda n: text(f"Page {n} is about pump {n}.", 72),
        lambda n: text("The same on every page.", 72),
        lambda n: text(f"Step {n}", 72) + BODY,
        lambda n: lines(PROSE * 3, 72),
    ],
)
def test_text_at_the_top_of_every_page_is_not_always_a_header(page):
    pages = [page(n) for n in range(1, 7)]
    assert len(markdown(*pages).split()) == sum(len(markdown(alone).split()) for alone in pages)


@pytest.mark.parametrize("label", ["{}", "- {} -", "Page {} of 4", "{} / 4", "Pumps | {}"])
def test_page_numbers_are_dropped(label):
    assert markdown(*(BODY + text(label.format(n), 760) for n in range(1, 5))) == "\n\n".join([JOINED] * 4)


def test_a_space_that_is_only_wide_letter_spacing_is_found():
    spaced = "BT /text 10 Tf 72 592 Td (the) Tj 2.5 Tc (ya) Tj 0 Tc 24.16 0 Td (re) Tj ET\n"
    assert markdown(spaced + BODY).startswith("they are\n")


def test_a_listing_of_many_pages_can_be_cut():
    pages = [
        lines([f"print('line {n} of a long listing, page {page}')" for n in range(40)], 200, font="code")
        for page in range(60)
    ]
    parts = read_pdf(pdf(*pages), URL)
    assert len(parts) > 1
    assert sum(part.page.markdown.count("print(") for part in parts) == 2400


def test_two_numbered_headings_in_a_row_are_no_table():
    page = (
        text("5", 200, size=16)
        + text("Pumps", 200, x=110, size=16)
        + text("5.1", 225, size=13)
        + text("Priming", 225, x=110, size=13)
    )
    assert markdown(BODY, page + BODY).split("\n\n")[1:3] == ["## 5 Pumps", "### 5.1 Priming"]


@pytest.mark.parametrize("seed", [*range(20), 332])
def test_no_layout_loses_or_repeats_a_word(seed):
    chance = random.Random(seed)
    names = (f"w{number}x" for number in itertools.count())
    pages = []
    for _ in range(2):
        page, y = "", 200
        for _ in range(25):
            y = chance.choice([y, y + 12, y + 12, y + 20, chance.randrange(200, 600)])
            x = chance.choice([72, 72, 90, 200, 330])
            words = [next(names) for _ in range(chance.choice([1, 2, 6]))]
            line = chance.choice(["", "", "", "• ", "1. ", "2.1 "]) + " ".join(words)
            page += text(
                line, y, x, chance.choice([10, 10, 10, 8, 14]), chance.choice(["text", "text", "bold", "code"])
            )
            page += chance.choice(["", "", "", rule(70, y + 3, 500, y + 3), rule(x - 2, y - 40, x - 2, y + 40)])
        pages.append(page)
    data = pdf(*pages, title="Manual")
    (part,) = read_pdf(data, URL)
    shown = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data))
    assert Counter(re.findall(r"[wx]", part.page.markdown)) == Counter(re.findall(r"[wx]", shown))


@pytest.mark.parametrize(("gap", "blocks"), [(30, 1), (36, 2)])
def test_a_wide_gap_parts_two_blocks_of_code(gap, blocks):
    assert (
        markdown(text("a()", 200, font="code") + text("b()", 200 + gap, font="code") + BODY).count("```") == 2 * blocks
    )


@pytest.mark.parametrize(("gap", "is_table"), [(6, False), (12, True)])
def test_a_wide_gap_parts_cells(gap, is_table):
    page = "".join(text("nnnn", y) + text("value", y, x=92 + gap) for y in (200, 212))
    assert ("|" in markdown(page + BODY)) is is_table


@pytest.mark.parametrize(("gap", "tables"), [(30, 1), (40, 2)])
def test_a_wide_gap_parts_tables(gap, tables):
    page = "".join(row(y, "rate", "litres") for y in (200, 212, 212 + gap, 224 + gap))
    assert markdown(page + BODY).count("| --- | --- |") == tables


@pytest.mark.parametrize(("y", "count"), [(160, 0), (190, 4)])
def test_a_header_stands_in_the_margin(y, count):
    assert markdown(*[text("Acme", y) + BODY] * 4).count("Acme") == count


@pytest.mark.parametrize(("strokes", "is_figure"), [(2, False), (3, True)])
def test_a_drawing_has_several_shapes(strokes, is_figure):
    assert ("![" in markdown("".join(rule(100, 200 + n, 200, 300) for n in range(strokes)) + BODY)) is is_figure


@pytest.mark.parametrize(("ticks", "is_figure"), [(8, False), (12, True)])
def test_a_chart_has_many_rules_and_little_text(ticks, is_figure):
    chart = rule(100, 300, 300, 300) + "".join(rule(100 + 15 * n, 200, 100 + 15 * n, 300) for n in range(ticks))
    assert ("![" in markdown(chart + BODY)) is is_figure


@pytest.mark.parametrize(("count", "is_figure"), [(1, True), (6, False)])
def test_a_picture_behind_much_text_is_a_background(count, is_figure):
    assert ("![" in markdown(image(60, 190, 320, 100) + lines(PROSE[:1] * count, 210) + BODY)) is is_figure


@pytest.mark.parametrize(("height", "missing"), [(400, 0), (600, 1)])
def test_a_scan_covers_most_of_its_page(height, missing):
    assert len(read_pdf(pdf(BODY, image(0, 0, 612, height)), URL)[0].page.missing) == missing


@pytest.mark.parametrize(("spread", "gap", "code"), [(0.5, 2.5, "apt-get"), (0.5, 5, "apt -get"), (0, 2.5, "apt -get")])
def test_the_spread_letters_of_a_listing_are_no_spaces(spread, gap, code):
    listing = text("apt", 200, font="code") + text("-get", 200, x=90 + 2 * spread + gap, font="code")
    assert f"```\n{code}\n```" in markdown(f"{spread} Tc {listing} 0 Tc {BODY}")


def test_a_header_whose_one_side_changes_is_dropped():
    pages = [text("Chapter 1", 40) + text(name, 40, x=450) + BODY for name in ("Pumps", "Valves", "Tanks")]
    assert markdown(*pages) == "\n\n".join([JOINED] * 3)


def test_a_heading_stays_above_its_text_when_a_figure_was_drawn_first():
    page = text("Label", 300, x=250) + text("Care", 100, size=14) + lines(PROSE, 120)
    assert markdown(page) == f"# Care\n\n{JOINED}\n\nLabel"


def test_a_header_is_dropped_also_from_pages_of_small_labels():
    labels = lines(["valve", "tank", "hose"], 200, size=5)
    pages = [text("Pump handbook", 40) + body for body in (BODY, labels, labels, labels)]
    assert "handbook" not in markdown(*pages)


def test_a_spelled_out_chapter_number_joins_its_heading():
    opening = text("CHAPTER", 100, size=13, font="bold") + text("FOUR", 140, size=20) + text("VALVES", 190, size=16)
    assert "# CHAPTER 4 VALVES\n" in markdown(BODY, opening + BODY)


def test_a_bold_caption_is_no_heading():
    assert "**Figure 2 The float**" in markdown(text("Figure 2 The float", 400, font="bold") + BODY)


def test_stroked_letters_are_bold():
    assert "# 1.2 Care" in markdown(f"q 2 Tr {text('1.2 Care', 400)} Q\n" + BODY)


def with_font(data, font):
    """Replaces the italic font. PDFium mends the offsets."""
    return data.replace(b"/Subtype /Type1 /BaseFont /Times-Italic /Encoding /WinAnsiEncoding", font.encode())


def test_the_private_characters_of_a_symbol_font_become_signs():
    font = "/Subtype /Type1 /BaseFont /Wingdings-Regular /FirstChar 97 /LastChar 97 /Widths [800] /Encoding <</Differences [97 /uniF0FC]>>"
    (part,) = read_pdf(with_font(pdf(text("Tested", 400) + text("aa", 400, x=103, font="italic") + BODY), font), URL)
    assert "Tested ✓✓" in part.page.markdown


@pytest.mark.parametrize(("narrow", "is_code"), [(600, True), (300, False)])
def test_a_font_without_a_name_is_code_if_its_letters_have_one_width(narrow, is_code):
    # Every glyph is the page's own empty second stream, object 8.
    font = (
        "/Subtype /Type3 /FontMatrix [0.001 0 0 0.001 0 0] /FontBBox [0 0 600 700] /FirstChar 104 /LastChar 105"
        f" /Widths [600 {narrow}] /Encoding <</Differences [104 /h /i]>> /CharProcs <</h 8 0 R /i 8 0 R>>"
    )
    page = text("hi", 400, font="italic") + text("ih", 400, x=90, font="italic") + BODY
    (part,) = read_pdf(with_font(pdf(page, "0 0 0 0 200 700 d1"), font), URL)
    assert ("```\nhi ih\n```" in part.page.markdown) is is_code


def test_the_label_of_a_callout_is_no_heading_in_any_size():
    assert "**Warning:**" in markdown(text("Warning:", 400, size=14, font="bold") + BODY)


def test_a_logo_above_the_title_does_not_make_the_title_a_section():
    assert "Manual" not in markdown(image(72, 100, 60, 60) + text("Manual", 300, size=20) + BODY)


def ruled_table(first_column, second_rule_from=100):
    """Three rows. The first column is 70 points wide and has these lines, from the top of the second row."""
    rules = [rule(x, 100, x, 200) for x in (100, 170, 300)] + [rule(100, y, 300, y) for y in (100, 120, 200)]
    cells = [text("Name", 114, 102), text("Use", 114, 172), lines(first_column, 132, x=102)]
    return "".join([*rules, rule(second_rule_from, 150, 300, 150), *cells, text("a", 132, 172), text("b", 164, 172)])


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (["out_trade_num", "ber"], "out_trade_number"),
        (["out_trade_numbers", "only"], "out_trade_numbers only"),
        (["trade_no", "er"], "trade_no er"),
        (["recommended in", "use"], "recommended in use"),
        (["out_trade_num", "out_trade_id"], "out_trade_num out_trade_id"),
    ],
)
def test_a_name_that_a_narrow_cell_cuts_is_joined(cell, expected):
    assert f"| {expected} | a |" in markdown(ruled_table(cell) + BODY)


@pytest.mark.parametrize(("count", "is_repeated"), [(3, True), (4, False)])
def test_a_short_cell_that_spans_rows_is_repeated(count, is_repeated):
    assert (markdown(ruled_table(["Pump", *"xyz"][:count], 170) + BODY).count("| Pump x") == 2) is is_repeated


def test_a_url_goes_on_over_lines():
    address = [
        "See https://example.com/gateway/version/one/orders/create?",
        "merchant=12345678901234567890123456789&trade_number=",
        "7",
    ]
    assert "".join(address) in markdown(lines(address, 200)).replace("\\", "")
