import asyncio

from webtoskill.crawl.in_flight import ANSWERS_TO_RECOVER, InFlightLimit
from webtoskill.crawl.read_ahead import ReadAhead


async def turns(count):
    """Waits by turns of the event loop, which a busy machine cannot change."""
    for _ in range(count):
        await asyncio.sleep(0)


def test_visits_start_only_while_their_bytes_fit_and_are_taken_in_order():
    started = []

    def visitor(number):
        async def visit(on_response):
            started.append(number)
            on_response(40)
            await turns(50 if number == 0 else 1)
            return number

        return visit

    async def run():
        ahead = ReadAhead(1, most_bytes=100)
        for number in range(20):
            ahead.append(visitor(number))
        await turns(100)
        assert started == [0, 1, 2, 3, 4]  # three fill the bound, and two were on their way
        ahead.prepend([visitor("again")])
        return [await ahead.take() for _ in range(21)]

    assert asyncio.run(run()) == ["again", *range(20)]


def test_the_limit_backs_off_towards_one_and_grows_back():
    limit, seen = InFlightLimit(8), []
    for status in (429, 503, 429, 429, *[200] * (ANSWERS_TO_RECOVER - 1), 404):
        limit.note_status(status)
        seen.append(limit.allowed)
    assert (seen[:4], seen[-2:]) == ([4, 2, 1, 1], [1, 2])
