"""Each limit on tabs, from both sides."""

import pytest

from support.content import markdown_of


def is_unfolded(label="One", beside="", depth=0):
    strip = f'<div class="tab-list"><label>{label}</label><label>Two</label>{beside}</div>'
    panels = "<div><p>first</p></div><div><p>second</p></div>"
    return "first\n\n**Two**\n\nsecond" in markdown_of(f"<div>{'<div>' * depth}{strip}{'</div>' * depth}{panels}</div>")


@pytest.mark.parametrize(("depth", "expected"), [(3, True), (4, False)])
def test_panels_are_sought_three_wrappers_above_the_strip(depth, expected):
    assert is_unfolded(depth=depth) == expected


@pytest.mark.parametrize(("length", "expected"), [(100, True), (101, False)])
def test_a_long_text_is_no_label(length, expected):
    assert is_unfolded(label="x" * length) == expected


@pytest.mark.parametrize(("length", "expected"), [(21, True), (22, False)])
def test_a_strip_holds_little_but_its_labels(length, expected):
    assert is_unfolded(beside="x" * length) == expected
