"""Each limit on code, pictures, callouts and formulas, from both sides."""

import pytest

from support.content import markdown_of, page_of

ICON = '<svg class="lucide-check"><path/></svg>'


def wrapped(html, depth, tag="div"):
    return f"<{tag}>" * depth + html + f"</{tag}>" * depth


def is_figure(svg):
    return bool(page_of(f"<h1>T</h1>{svg}").images)


# A function that tells whether the rule applies to a size, and the last size to which it does.
LIMITS = {
    "wrappers below a language": (
        lambda n: "```go" in markdown_of(f'<div class="lang-go">{wrapped("<pre>a</pre>", n - 1)}</div>'),
        6,
    ),
    "neighbours of a block": (
        lambda n: "Copy" not in markdown_of(f"<div><span>Copy</span>{'<b></b>' * (n - 1)}<pre>a</pre></div>"),
        3,
    ),
    "pieces of a caption": (lambda n: "```js" in markdown_of(f"<p>{'<span>a</span>' * (n - 1)}.js</p><pre>a</pre>"), 8),
    "wrappers above an editor's lines": (
        lambda n: (
            "```go"
            in markdown_of(
                f'<div class="ace_editor"><div data-lang="go">{wrapped("<div class=ace_line>a</div>", n - 1)}</div></div>'
            )
        ),
        3,
    ),
    "lines of prose among four of code": (
        lambda n: "```" in markdown_of(f"<p>f({'<br>&nbsp;&nbsp;a = 1' * 3}{'<br>some words' * n}</p>"),
        2,
    ),
    "pixels of an icon": (lambda n: not is_figure(f'<svg width="{n}"><path/></svg>'), 64),
    "canvas of an icon": (lambda n: not is_figure(f'<figure><svg viewBox="0 0 {n} {n}"><path/></svg></figure>'), 64),
    "width of an icon 100 high": (lambda n: not is_figure(f'<svg viewBox="0 0 {n} 100"><path/><path/></svg>'), 130),
    "parts of an icon": (lambda n: not is_figure(f"<svg>{'<path/>' * (n - 1)}</svg>"), 10),
    "sideways shift of a tick's foot": (
        lambda n: "✓" in markdown_of(f'<table><tr><td><svg><path d="M0 55 {n} 100 100 0"/></svg></td></tr></table>'),
        58,
    ),
    "wrappers in a cell": (lambda n: "✓" in markdown_of(f"<table><tr><td>{wrapped(ICON, n - 1)}</td></tr></table>"), 4),
    "length of a placeholder": (
        lambda n: "a.png" in markdown_of(f'<img src="{"data:image/png,".ljust(n, "A")}" srcset="a.png">'),
        399,
    ),
    "labels of a drawing": (lambda n: "x" * n in markdown_of(f"<svg><text>{'x' * n}</text></svg>"), 1000),
    "words of a label beside an icon": (
        lambda n: ">" not in markdown_of(f'<div class="border">{ICON}<div>{"word " * n}</div></div>'),
        3,
    ),
    "wrappers of a callout's icon": (
        lambda n: ">" in markdown_of(f'<div class="border">{wrapped(ICON, n - 1)}<div>{"word " * 9}</div></div>'),
        3,
    ),
    "parts of a callout": (
        lambda n: ">" in markdown_of(f'<div class="border">{ICON}{"<p>four words are here</p>" * (n - 1)}</div>'),
        20,
    ),
    "parts of a cell with an icon": (
        lambda n: "✓" in markdown_of(f"<table><tr><td>{ICON}{'<b></b>' * (n - 2)}</td></tr></table>"),
        60,
    ),
    "wrappers of a file's icon": (
        lambda n: (
            "- a.py"
            in markdown_of(f"<p>x</p><div><div>{ICON}src/</div><div>{wrapped(ICON, n - 1, 'span')}a.py</div></div>")
        ),
        3,
    ),
    "wrappers of a header table": (
        lambda n: (
            "| A | B |\n| --- | --- |\n| 1"
            in markdown_of(
                wrapped("<table><tr><th>A</th><th>B</th></tr></table>", n)
                + "<table><tr><td>1</td><td>2</td></tr></table>"
            )
        ),
        3,
    ),
    "wrappers of a drawn formula": (
        lambda n: "$" in markdown_of(f'<p>A <span data-x="x^{{2}}">{wrapped(ICON, n - 1, "span")}</span></p>'),
        3,
    ),
    "length of a formula in text": (
        lambda n: "$x" in page_of(rf'<script src="mathjax.js"></script><h1>T</h1><p>A \({"x" * n}\)</p>').markdown,
        4000,
    ),
}


@pytest.mark.parametrize(("applies", "limit"), LIMITS.values(), ids=LIMITS)
def test_rule_applies_up_to_its_limit(applies, limit):
    assert applies(limit)
    assert not applies(limit + 1)
