"""A name alone removes nothing. Each rule has a case where it fires, and a like one where it must not."""

import pytest

from support.content import PROSE, account_of, page_of

OWN = "Soak new fittings overnight."
NAMES = [
    *(f'div class="{name}"' for name in ("field-rating", "helpful-tip", "comments", "card-nav", "page-footer")),
    *(f'div class="{name}"' for name in ("modal", "toc", "search", "copyright", "hidden", "sr-only", "feedback")),
    *(f'div id="{name}"' for name in ("property-consent", "param-pagination", "footer", "sidebar")),
    *("nav", "footer", "aside", "header", "form", "search", "button", 'div role="dialog"', 'span class="edit-link"'),
]
PLACES = {
    "above the title": "<main><article>{block}<h1>T</h1>{prose}</article></main>",
    "in the flow": "<main><h1>T</h1>{prose}{block}{prose}</main>",
    "last": "<main><article><h1>T</h1>{prose}{block}</article></main>",
    "last in an article with no landmark": "<article><h1>T</h1>{prose}{block}</article>",
}
MENU = '<nav><a href="a">Alpha</a> <a href="b">Beta</a></nav>'


def rules_for(text, html, **profile):
    """The rules that removed `text`."""
    account = account_of(html, **profile)
    assert not account.lost
    rules = [removal.rule for removal in account.removals if text in removal.text]
    assert (text in account.page.markdown) != bool(rules), account.page.markdown
    return rules


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", NAMES)
def test_a_name_does_not_remove_the_authors_sentence(name, place):
    block = f"<{name}><p>{OWN}</p></{name.split()[0]}>"
    assert OWN in page_of(PLACES[place].format(block=block, prose=PROSE)).markdown


def test_the_same_names_go_beside_the_content():
    html = f'<main><article><h1>T</h1>{PROSE}</article><div class="comments"><p>{OWN}</p></div></main>'
    assert rules_for(OWN, html) == ["footer"]


@pytest.mark.parametrize(
    ("block", "text", "rules"),
    [
        ("<button>Copy page</button>", "Copy page", ["action"]),
        ("<button>Copy protection</button>", "Copy protection", []),
        ("<p>Press <button>Copy</button> twice.</p>", "Copy", []),
        ("<table><tr><th>a<th>b<tr><td><button>close</button></td><td>x</td></table>", "close", []),
        ('<select><option value="/v1/">Version one</option></select>', "Version one", ["action"]),
        ("<select><option>eu-west</option><option>us-east</option></select>", "eu-west / us-east", []),
        ('<div class="feedback">Was this helpful? <button>Yes</button> Thanks</div>', "Thanks", ["feedback"]),
        ('<div class="feedback">Positive feedback oscillates. <button>Plot</button></div>', "Plot", []),
        ('<a class="edit-link" href="https://git.example/edit/a.md">Bearbeiten</a>', "Bearbeiten", ["widget"]),
        ('<footer><a href="c" rel="next">Gamma</a></footer>', "Gamma", ["footer"]),
        ('<div class="footer">© Acme</div>', "Acme", ["footer"]),
        ('<div class="copyright">Copyright of uploads stays with you.</div>', "uploads", []),
        ('<div class="pagination"><p>Pass <a href="c">next</a> to go on.</p></div>', "go on", []),
        ("<h3>Age</h3><div>Last modified 2 seconds after the write</div>", "write", []),
        ("<button><code>print</code></button>", "print", []),
        ("<button>Show pressure limits</button>", "pressure", []),
        ('<nav><a href="#one">Part one</a></nav>', "Part one", ["menu"]),
        ('<div class="toc"><a href="#one">Part one</a></div>', "Part one", []),
        ('<nav><a href="c"><h5>Ferns</h5><p>Keep them shaded</p></a></nav>', "shaded", []),
    ],
)
def test_what_the_block_says_or_does_is_the_evidence(block, text, rules):
    assert rules_for(text, f"<main><h1>T</h1>{PROSE}{block}</main>") == rules


@pytest.mark.parametrize(("lead", "count"), [("", 0), ("<p>Start with these:</p>", 1), ("<h2>See also</h2>", 1)])
def test_links_that_repeat_the_menu_go_unless_the_author_leads_up_to_them(lead, count):
    assert page_of(f"{MENU}<main><h1>T</h1>{PROSE}{lead}{MENU}</main>").markdown.count("Alpha") == count


def test_named_links_that_repeat_nothing_stay():
    assert "Alpha" in page_of(f"<main><h1>T</h1>{PROSE}{MENU}</main>").markdown


def test_neighbouring_buttons_do_not_run_together():
    html = f"<main><h1>T</h1>{PROSE}<div><button>Metric</button><button>Imperial</button></div></main>"
    assert "Metric Imperial" in page_of(html).markdown


def test_a_section_after_the_article_stays_and_an_imprint_does_not():
    html = f"<main><article><h1>T</h1>{PROSE * 9}</article><div>{{}}</div></main>"
    assert rules_for(OWN, html.format(f"<h2>Trouble</h2><p>{OWN}</p>")) == []
    assert rules_for("Acme", html.format("<p>Acme Ltd</p>")) == ["surroundings"]


@pytest.mark.parametrize(
    "html",
    [
        '<main><h1>T</h1>{prose}</main><footer>Other words <p class="k">{own}</p></footer>',
        '<main><h1>T</h1>{prose}<div hidden>Other words <p class="k">{own}</p></div></main>',
        '<main><h1>T</h1>{prose}<div class="k"><p class="ad">{own}</p></div><p class="ad">Other words</p></main>',
        '<nav>Other words <a class="k" href="a">{own}</a></nav><div><h1>T</h1>{prose}</div>',
    ],
)
def test_keep_overrides_every_rule_for_what_it_selects(html):
    html = html.format(prose=PROSE, own=OWN)
    assert rules_for(OWN, html, drop=(".ad",))
    assert rules_for(OWN, html, drop=(".ad",), keep=(".k",)) == []
    assert rules_for("Other words", html, drop=(".ad",), keep=(".k",))


def padded(start, length):
    return start.ljust(length, "x")


def links(count):
    return "".join(f'<a href="{number}">Chapter{number}</a> ' for number in range(count))


def languages(count):
    return "".join(f'<a href="/l{number}/" hreflang="l{number}">Tongue</a> ' for number in range(count))


# Each threshold, as the page on which a rule just fires, and the next on which it does not.
LIMITS = {
    "a control that repeats": (
        lambda count: f"<main><h1>T</h1>{f'{PROSE}<div><button>Probieren</button></div>' * count}</main>",
        "Probieren",
        (3, 2),
    ),
    "a prompt": (lambda n: f"<h1>T</h1>{PROSE}<div>{padded('Was this helpful? ', n)}</div>", "helpful", (119, 120)),
    "an imprint": (lambda n: f"<h1>T</h1>{PROSE}<hr><div>{padded('© Acme ', n)}</div>", "Acme", (499, 500)),
    "a cookie notice": (
        lambda n: f"<main><h1>T</h1><div>{padded('We use cookies ', n - 2)}<button>OK</button></div>{PROSE}</main>",
        "cookies",
        (800, 801),
    ),
    "a sentence in a menu beside the text": (
        lambda n: f'<div><h1>T</h1>{PROSE * 3}</div><div class="navbar"><p>{padded("Acme ", n)}</p></div>',
        "Acme",
        (80, 81),
    ),
    "the text after a footer": (
        lambda n: f'<main><h1>T</h1>{PROSE}<div class="footer">© Acme</div><p>{"x" * n}</p></main>',
        "Acme",
        (250, 251),
    ),
    "the words beside a repeated menu": (
        lambda n: (
            f'<nav>{"x" * n}<a href="a">Alphabetical index of it all</a></nav><main><h1>T</h1>{PROSE}'
            f'<nav>{"x" * n}<a href="a">Alphabetical index of it all</a></nav></main>'
        ),
        "Alphabetical",
        (19, 20),
    ),
    "the links of a side column": (
        lambda n: f'<main><h1>T</h1><div><div class="sidebar">{links(n)}</div><div>{PROSE * 3}</div></div></main>',
        "Chapter0",
        (8, 7),
    ),
    "the blocks after a prompt": (
        lambda n: f"<h1>T</h1>{PROSE}<div>Edit this page</div>{'<p>More.</p>' * n}",
        "Edit this",
        (3, 4),
    ),
    "the links of a pager": (
        lambda n: f'<main><h1>T</h1>{PROSE}<div><a href="n" rel="next">Onward</a> {links(n - 1)}</div></main>',
        "Chapter0",
        (16, 17),
    ),
    "a main with little of the prose": (
        lambda n: f"<main><p>{'x' * 100}</p></main><div><p>{padded('Acme', n)}</p></div>",
        "Acme",
        (299, 300),
    ),
    "the elements of a control before a hidden block": (
        lambda n: (
            f"<main><h1>T</h1>{PROSE}<div><button>Why?</button>{'<i></i>' * n}</div><div hidden>Acme</div></main>"
        ),
        "Acme",
        (20, 19),
    ),
    "the languages of a switcher": (
        lambda n: f"<main><h1>T</h1>{PROSE}<div>{languages(n)}</div></main>",
        "Tongue",
        (100, 101),
    ),
    "the blocks between a footer and the end": (
        lambda n: f'<main><h1>T</h1>{PROSE * 3}<div class="footer">© Acme</div>{"<p>x</p>" * n}</main>',
        "Acme",
        (41, 42),
    ),
    "the articles tried on a page with no title": (
        lambda n: f'<main><div>Acme</div>{"<article></article>" * n}<div class="prose">{PROSE}</div></main>',
        "Acme",
        (9, 10),
    ),
    "an article's share": (
        lambda n: f'<main><div class="prose"><h1>T</h1><p>{"x" * 59}</p></div><div>{padded("Acme", n)}</div></main>',
        "Acme",
        (40, 41),
    ),
    "a wrapper's share": (
        lambda n: f'<main><div id="content"><h1>T</h1><p>{"x" * 89}</p></div><div>{padded("Acme", n)}</div></main>',
        "Acme",
        (10, 11),
    ),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_thresholds(limit):
    page, text, (fires, spares) = LIMITS[limit]
    assert [text in page_of(page(number)).markdown for number in (fires, spares)] == [False, True]
