import json

import pytest

from webtoskill.readers.openapi import load as loading
from webtoskill.readers.openapi.load import DEEPEST_NESTING, load, looks_like_description
from webtoskill.readers.unreadable import Unreadable


def test_yaml_has_the_values_of_json():
    text = "200: [NO, on, 010, 12:30, 2024-01-02, =, '1', 1, -2.5, true, ~, 中文\x92]\nversion: 1.10\n"
    values = ["NO", "on", "010", "12:30", "2024-01-02", "=", "1", 1, -2.5, True, None, "中文"]
    assert load(text) == {"200": values, "version": "1.10"}


def test_aliases_and_merge_keys():
    assert load("a: &x {p: 1, q: 2}\nb: {q: 3, <<: *x}\nc: *x") == {
        "a": {"p": 1, "q": 2},
        "b": {"p": 1, "q": 3},
        "c": {"p": 1, "q": 2},
    }


def test_json_with_a_byte_order_mark_or_a_trailing_comma():
    assert load('\ufeff{"a": 1}') == load('{"a": 1,}') == {"a": 1}


def doubling(times):
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(times))


def test_aliases_may_repeat_many_values_but_not_billions():
    assert len(load(doubling(19))) == 20
    with pytest.raises(Unreadable, match="aliases repeat more than 5,000,000"):
        load(doubling(60))


def test_a_repeated_long_text_counts_by_its_length(monkeypatch):
    monkeypatch.setattr(loading, "MOST_REPEATED_VALUES", 50)
    with pytest.raises(Unreadable, match="aliases repeat"):
        load(f"a: &a {'x' * 3000}\nb: [*a, *a]")


def test_nesting_has_a_limit():
    assert load("a: " + "[" * (DEEPEST_NESTING - 1) + "]" * (DEEPEST_NESTING - 1))
    for text in ("a: " + "[" * DEEPEST_NESTING + "]" * DEEPEST_NESTING, "a: " + "[" * 10**6, "[" * 10**6):
        with pytest.raises(Unreadable, match="nest"):
            load(text)


@pytest.mark.parametrize(
    ("text", "detail"), [("a: 1\nb: [\n", "line 3"), ('{"a": "cut', "neither JSON"), ("&a [*a]", "alias")]
)
def test_damage_is_named(text, detail):
    with pytest.raises(Unreadable, match=detail):
        load(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"openapi":"3.0.1"}', True),
        ("\ufeff---\n# Shop\nswagger: '2.0'\n", True),
        ("\ufeffopenapi: 3.2.0", True),
        (json.dumps({"components": {"x": "y" * 5000}, "openapi": "3.1.0"}, indent=8), True),
        ("info:\n  title: Shop\r\nopenapi: 3.0.0\n", True),
        ('{"dependencies": {"swagger": "^2.0.0"}}', False),
        (json.dumps({"sample": '{"openapi": "3.0.0"}'}), False),
        ("<html><pre>\nopenapi: 3.0.0</pre>", False),
        ("Start your file with\nopenapi: 3.0.0", False),
        ("# Guide\n\nStart your file with:\n\n```yaml\nopenapi: 3.0.0\n```\n", False),
    ],
)
def test_a_description_is_told_from_other_files(text, expected):
    assert looks_like_description(text.encode()) is expected
