import pytest

from support.downloads import Downloader


@pytest.fixture(scope="session")
def browser():
    """One crawler, and so one browser, for all the tests that do not break it."""
    with Downloader(allow_host=["127.0.0.1"]) as downloader:
        yield downloader


@pytest.fixture
def show(browser, serve):
    """Renders a page made of `body` and `script`, on a site with the other `routes`."""

    def render(body, script="", routes=None, **meta):
        html = f"<!doctype html><meta charset=utf-8><body style='margin:0'>{body}<script>{script}</script>"
        site = serve({"/": html, **(routes or {})})
        result = browser.render(site.url(), **meta)
        assert result.error is None, result.message
        result.site = site
        result.texts = lambda selector: [node.xpath("string()").get() for node in result.css(selector)]
        result.unopened = result.css("meta[name=x-unopened]::attr(content)").getall()
        return result

    return render
