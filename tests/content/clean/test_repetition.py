import pytest

from webtoskill.content.clean.template import Template
from webtoskill.content.dom.document import parse
from webtoskill.content.learning import learn, shared_heading
from webtoskill.content.sampling import sample_of
from webtoskill.profiles import Profile

from support.content import PROSE, URL, page_of

NAMES = ["alpha", "beta", "gamma", "delta", "omega"]


def template_of(pages, **profile):
    def samples(site_name=""):
        return [sample_of(parse(html, url), Profile(**profile), site_name) for url, html in pages]

    name = shared_heading(samples())
    return learn(samples(name), name)


def site_page(name):
    return (
        f'<div class="q1">Acme makes work lighter</div><div class="q2"><h1>{name}</h1>{PROSE}<h2>Parameters</h2>'
        '<div class="warning">Back up first.</div><pre>acme run</pre><p>Restart afterwards.</p></div>'
        f'<div class="q3">Onward: <a href="{name}">the page after {name}</a></div><div class="q4">Acme Ltd, 2031</div>'
    )


def learned(pages):
    return template_of([(URL, html) for html in pages])


def test_what_repeats_around_the_content_goes_and_what_repeats_inside_stays():
    markdown = page_of(site_page("sigma"), learned(map(site_page, NAMES))).markdown
    assert "Acme Ltd" in page_of(site_page("sigma")).markdown
    assert not any(text in markdown for text in ("lighter", "Onward", "Acme Ltd"))
    assert markdown.endswith("## Parameters\n\n> Back up first.\n\n```\nacme run\n```\n\nRestart afterwards.\n")


def test_copies_of_one_page_teach_nothing():
    assert learned([site_page("alpha")] * 5) == Template()


def test_unrelated_pages_teach_nothing():
    assert learned(f"<div>About {name}</div><div><h1>{name}</h1>{PROSE}</div>" for name in NAMES) == Template()


def test_repeated_links_under_a_heading_stay():
    pages = [f'<h1>{name}</h1>{PROSE}<h2>See also</h2><ul><li><a href="faq">FAQ</a></li></ul>' for name in NAMES]
    assert "[FAQ]" in page_of(pages[0], learned(pages)).markdown


MENU = '<nav><a href="a">A</a> <a href="b">B</a></nav>'
LAYOUTS = [
    "{title}{text}",
    "<main>{title}<div>{text}</div></main>",
    "<div>{title}</div><div>{text}</div>",
    "<div>{title}<p>In brief.</p></div><div>{text}</div>",
    "<article><header>{title}</header>{text}</article>",
    "<article><header>{title}<p>In brief.</p></header><div>{text}</div></article>",
    "{title}<main>{text}</main>",
    "{title}<hr>{text}",
    "{text}",
]
SHARED = [
    "",
    "<p>Shared words.</p>",
    "<div>Shared words.</div>",
    '<div class="note">Shared words.</div>',
    "<table><tr><th>Shared</th><th>words</th></tr><tr><td>a</td><td>b</td></tr></table>",
    "<table><tr><td>Shared</td><td>words</td></tr><tr><td>a</td><td>b</td></tr></table>",
    "<pre>Shared words</pre>",
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("menu", ["", MENU])
def test_pages_that_are_nearly_alike_keep_all_their_text(layout, menu):
    for shared in SHARED:
        pages = [
            f"<title>Page {n}</title>{menu}"
            + layout.format(title=f"<h1>Page {n}</h1>", text=f"{shared}<p>Text of page {n}</p>{shared}")
            for n in range(5)
        ]
        markdown = page_of(pages[3], learned(pages)).markdown
        assert "Text of page 3" in markdown
        assert markdown.count("Shared") == 2 * bool(shared), shared


def test_selected_body_keeps_its_first_blocks():
    pages = [f'<h1>Page {n}</h1><div id="c"><div><a href="x">Shared</a></div><p>Text {n}</p></div>' for n in range(5)]
    template = template_of([(URL, html) for html in pages], body=("#c",))
    assert page_of(pages[3], template, body=("#c",)).markdown.count("\n\n") == 2


@pytest.mark.parametrize("layout", LAYOUTS[:4])
def test_nameless_menu_and_imprint_go(layout):
    links = "".join(f'<a href="{name}">{name}</a> ' for name in NAMES)
    pages = [
        f'<div class="q1">{links}</div>'
        + layout.format(title=f"<h1>Page {n}</h1>", text=f"{PROSE}<p>Text {n}</p>")
        + f'<div class="q2">{links}</div><div class="q3">© Acme, built on 2031-01-0{n}</div>'
        for n in range(5)
    ]
    markdown = page_of(pages[3], learned(pages)).markdown
    assert markdown.startswith("# Page 3\n")
    assert markdown.endswith("Text 3\n")
    assert "alpha" not in markdown


def test_recurring_links_go_although_other_text_follows():
    bar = '<a href="a">Back one</a><a href="b">Contents</a>'
    pages = [f"<h1>{name}</h1>{PROSE}{bar}<p>More on {name}.</p>" for name in NAMES]
    assert "Contents" not in page_of(pages[0], learned(pages)).markdown


def test_a_recurring_link_inside_a_sentence_stays():
    pages = [f'<h1>{name}</h1>{PROSE}Read about {name} in the <a href="help">online help</a>.' for name in NAMES]
    assert "[online help]" in page_of(pages[0], learned(pages)).markdown


def test_short_pages_are_narrowed_like_the_long_ones():
    def page(name, text, beside="Take our survey"):
        return f'<div>{beside}</div><div id="doc-content"><h1>{name}</h1>{text}</div>'

    template = learned(page(name, PROSE * 5) for name in NAMES)
    assert "survey" in page_of(page("sigma", "<p>Brief.</p>")).markdown
    assert page_of(page("sigma", "<p>Brief.</p>"), template).markdown == "# sigma\n\nBrief.\n"
    assert "withdrawn" in page_of(page("sigma", "<p>Brief.</p>", "This part has been withdrawn"), template).markdown


def test_a_footer_goes_although_a_column_follows_it():
    column = "".join(f'<a href="{number}">A chapter with a long name</a>' for number in range(20))
    html = f'<div><h1>T</h1>{PROSE * 2}<div id="footer">Write to Acme</div></div><div>{column}</div>'
    assert "Acme" not in page_of(html).markdown


def test_a_heading_that_every_page_has_is_not_their_title():
    def page(name, title):
        return f"<title>{title}</title><div><h1>Acme Mailer</h1></div><div><h2>About {name}</h2>{PROSE}</div>"

    template = learned(page(name, f"Acme Mailer 4 - About {name}") for name in NAMES)
    found = page_of(page("sigma", "Acme Mailer 4 - About sigma"), template)
    assert found.title == "About sigma"
    assert "Mailer" not in found.markdown
    assert page_of(page("us", "Acme Mailer"), template).title == "Acme Mailer"


def test_a_recurring_column_of_links_in_a_layout_table_goes():
    links = "".join(f'<a href="{number}">Chapter {number}</a><br>' for number in range(9))
    pages = [f"<h1>{name}</h1><table><tr><td>{links}</td><td>{PROSE}</td></tr></table>" for name in NAMES]
    assert "Chapter" in page_of(pages[0]).markdown
    markdown = page_of(pages[0], learned(pages)).markdown
    assert "Chapter" not in markdown
    assert "widget" in markdown


def manual(page, names=NAMES):
    """The Markdown of a site's third page, once the template is learned. `page` gives the content of each."""
    menu = "".join(f'<a href="{name}">{name}</a>' for name in names)
    pages = {
        URL.replace("page.html", name): f"<nav>{menu}</nav><main><article>{page(name, number)}</article></main>"
        for number, name in enumerate(names)
    }
    template = template_of(pages.items())
    url, html = list(pages.items())[min(2, len(names) - 1)]
    return page_of(html, template, url).markdown


def cards(targets):
    return "".join(f'<a href="{name}"><div><p>{name}</p></div><p>Learn all about {name}.</p></a>' for name in targets)


@pytest.mark.parametrize(
    ("targets", "lead", "stays"),
    [
        (lambda number: NAMES[max(number - 1, 0) : number] + NAMES[number + 1 : number + 2], "", False),
        (lambda number: NAMES[number + 1 : number + 2], "", False),
        (lambda number: NAMES[number + 1 : number + 2], "<h2>Next steps</h2>", True),
        (lambda number: [f"/shop/{number}", f"/shop/{number}-large"], "", True),
        (lambda number: [name for name in NAMES if name != NAMES[number]], "", True),
    ],
    ids=["previous and next", "next only", "under a heading", "not neighbours", "more than a pager has"],
)
def test_cards_go_if_they_lead_to_the_neighbouring_pages(targets, lead, stays):
    markdown = manual(lambda name, number: f'<h1>{name}</h1>{PROSE}{lead}<div class="g">{cards(targets(number))}</div>')
    assert ("Learn all about" in markdown) == stays


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("{} min read", False),
        ("About {}30 words", False),
        ("阅读时间 {} 分钟", False),
        ("Updated objects are returned in list {}", True),
        ("Timeout: {} min", True),
        ("Since version 1.{}", True),
        ("Rate limit: {}0 requests a minute", True),
        ("Sends at most {}00 words a request.", True),
    ],
)
def test_a_line_below_every_title_goes_if_it_is_about_the_page_itself(line, stays):
    markdown = manual(lambda name, number: f'<h1>{name}</h1><div class="m">{line.format(number)}</div>{PROSE}')
    assert (line.format(2) in markdown) == stays


def test_a_reading_time_on_one_page_stays():
    assert "5 min read" in manual(
        lambda name, number: f"<h1>{name}</h1><div>{'5 min read' * (number == 2)}</div>{PROSE}"
    )


@pytest.mark.parametrize(
    ("label", "stays"), [("{}", False), ("<b>Docs</b> / <b>{}</b> / <b>T2</b>", False), ("Deprecated since {}", True)]
)
def test_a_line_above_every_title_goes_if_it_repeats_the_menu(label, stays):
    markdown = manual(
        lambda name, number: (
            f'<div class="e">{label.format(name).replace("T2", f"T{number}")}</div><h1>T{number}</h1>{PROSE}'
        )
    )
    assert ("gamma" in markdown) == stays


@pytest.mark.parametrize(("text", "stays"), [("Join us on the forum", False), ("Only {} can be rated", True)])
def test_a_named_box_on_every_page_goes_if_its_words_repeat_too(text, stays):
    markdown = manual(lambda name, _: f'<h1>{name}</h1>{PROSE}<div class="rating">{text.format(name)}</div>')
    assert (text.format("gamma") in markdown) == stays


@pytest.mark.parametrize(
    ("block", "pages", "having", "goes"),
    [
        ('<div class="rating">Probieren</div>', 3, 3, True),
        ('<div class="rating">Probieren</div>', 2, 2, False),
        ('<div class="rating">Probieren</div>', 10, 6, True),
        ('<div class="rating">Probieren</div>', 10, 5, False),
        (f"<div><button>Probieren</button></div>{PROSE * 5}", 12, 4, True),
        (f"<div><button>Probieren</button></div>{PROSE * 5}", 12, 3, False),
    ],
)
def test_how_many_pages_make_a_template(block, pages, having, goes):
    names = [f"page{number}" for number in range(pages)]
    markdown = manual(lambda name, number: f"<h1>{name}</h1>{PROSE}{block * (number < having)}", names)
    assert ("Probieren" not in markdown) == goes


@pytest.mark.parametrize(("beside", "stays"), [(25, False), (26, True)])
def test_a_short_page_may_leave_out_a_little_more_than_the_others(beside, stays):
    def page(name, text, length):
        return f'<div id="doc-content"><h1>{name}</h1>{text}</div><div>{name.ljust(length, "x")}</div>'

    template = learned(page(name, PROSE * 5, 20) for name in NAMES)
    assert ("sigmax" in page_of(page("sigma", "<p>Brief.</p>", beside), template).markdown) == stays


@pytest.mark.parametrize(("text", "stays"), [(f"<div>{PROSE}</div>", False), (PROSE, True)])
def test_a_nameless_box_on_every_page_goes_only_from_outside_the_wrapper_of_the_text(text, stays):
    assert ("Tell us" in manual(lambda name, _: f'<h1>{name}</h1>{text}<div class="x">Tell us more.</div>')) == stays


@pytest.mark.parametrize(("length", "stays"), [(20_000, False), (20_001, True)])
def test_a_huge_block_is_not_compared(length, stays):
    def with_footer(name):
        return f'<div><h1>{name}</h1>{PROSE * 400}</div><div><a href="legal">{"x" * length}</a></div>'

    assert ("xxx" in page_of(with_footer("sigma"), learned(map(with_footer, NAMES[:3]))).markdown) == stays


@pytest.mark.parametrize(("shared", "title"), [(True, "About alpha"), (False, "Acme alpha")])
def test_a_title_that_all_pages_share_gives_way_to_the_first_heading(shared, title):
    pages = [
        f"<title>Acme {'Manual' if shared else name}</title><p>Since {name}.</p><h2>About {name}</h2>{PROSE}<h2>More</h2>"
        for name in ["alpha", *NAMES[1:]]
    ]
    assert page_of(pages[0], learned(pages)).title == title


def test_an_imprint_at_the_end_of_a_layout_table_goes():
    pages = [f"<table><tr><td><h1>{name}</h1>{PROSE}<p>On {name}.</p><hr><p>Copyright 2031 Acme" for name in NAMES]
    assert page_of(pages[0], learned(pages)).markdown.endswith(f"On {NAMES[0]}.\n")
