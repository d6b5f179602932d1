import asyncio

from webtoskill.crawl.in_flight import InFlightLimit


def test_two_rendered_pages_at_a_time_make_way_once_they_have_loaded():
    async def scenario():
        limit, started, done = InFlightLimit(1), [], [asyncio.Event() for _ in range(4)]

        async def render(number):
            async with limit.until_loaded() as on_loaded:
                started.append(number)
                on_loaded()
                await done[number].wait()

        tasks = [asyncio.create_task(render(number)) for number in range(4)]
        for _ in range(10):
            await asyncio.sleep(0)
        assert started == [0, 1, 2]
        for event in done:
            event.set()
        await asyncio.gather(*tasks)
        assert started == [0, 1, 2, 3]

    asyncio.run(scenario())
