from itertools import pairwise
from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.spiders import Spider

from webtoskill.middlewares import RequestKind
from webtoskill.middlewares.pace import Pace


@pytest.fixture
def pace(monkeypatch):
    monkeypatch.setattr("webtoskill.middlewares.pace.time", SimpleNamespace(time=lambda: 1000))
    return Pace(Crawler(Spider, {"WEBTOSKILL_LONGEST_PAUSE": 60, "CONCURRENT_REQUESTS": 16}))


def send(pace, **meta):
    pace.process_request(request := Request("http://127.0.0.1/page", meta=meta))
    return request


def answer(pace, request, status):
    pace.process_response(request, Response(request.url, status=status))


@pytest.mark.parametrize("status", [429, 503])
def test_a_burst_of_refusals_counts_once_and_its_retries_are_spaced(pace, status):
    for request in [send(pace) for _ in range(16)]:
        answer(pace, request, status)
    delays = [send(pace, delay=3).meta["delay"] for _ in range(16)]
    assert delays[0] == 3
    assert [later - earlier for earlier, later in pairwise(delays)] == [0.5] * 15


@pytest.mark.parametrize(
    ("kind", "slowdowns"), [(RequestKind.PAGE, [0, 0.5, 1, 2, 4, 8, 8]), (RequestKind.FILE, [0, *[0.5] * 6])]
)
def test_each_refused_page_doubles_the_slowdown_up_to_a_limit(pace, kind, slowdowns):
    for expected in slowdowns:
        request = send(pace, kind=kind)
        assert request.meta["slowdown"] == expected
        answer(pace, request, 429)


@pytest.mark.parametrize(("good_answers", "is_slowed"), [(30, True), (45, False)])
def test_the_slowdown_wears_off(pace, good_answers, is_slowed):
    for status in (429, *[200] * good_answers):
        answer(pace, send(pace), status)
    assert bool(send(pace).meta["slowdown"]) == is_slowed
