from scrapy import Request
from scrapy.http import HtmlResponse

from webtoskill.middlewares import bot_check


def test_the_empty_answer_for_an_unchanged_page_is_not_parsed(monkeypatch):
    judged = []
    monkeypatch.setattr(bot_check, "judgement_of", lambda request, page: judged.append(page.status))
    request = Request("https://example.com/docs/")
    for status, body in ((304, b""), (200, b"<p>One moment")):
        response = HtmlResponse(request.url, status=status, body=body, headers={"Content-Type": "text/html"})
        assert bot_check.BotCheckPage().process_response(request, response) is response
    assert judged == [200]
