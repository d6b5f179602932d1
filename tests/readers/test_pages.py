from webtoskill.readers.pages import page_from_html

URL = "https://example.com/docs/manual.pdf#page=3"


def test_nothing_is_taken_for_boilerplate():
    page = page_from_html('<h1>Pumps</h1><nav><a href="next.html">Next</a></nav><p>Copy</p><pre>a\n  b</pre>', URL)
    assert page.markdown == "# Pumps\n\n[Next](https://example.com/docs/next.html)\n\nCopy\n\n```\na\n  b\n```\n"


def test_a_page_has_one_title():
    assert page_from_html("<h2>A</h2><h1>B</h1>", URL, "Pumps").markdown == "# Pumps\n\n### A\n\n## B\n"
    assert page_from_html("<p>Text</p>", URL).title == "manual.pdf"


def test_anchors_images_and_languages_are_kept():
    image = "data:image/png;base64,AAAA"
    html = f'<h1>T</h1><h2 id="x">Use</h2><img src="{image}"><pre><code class="language-json">{{}}\n</code></pre>'
    page = page_from_html(html, URL)
    assert (page.anchors, page.images) == ({"x": "use"}, [image])
    assert "```json\n{}\n```" in page.markdown
