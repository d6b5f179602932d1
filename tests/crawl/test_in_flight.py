import asyncio

from webtoskill.crawl.in_flight import InFlightLimit


def test_one_rendered_page_at_a_time_makes_way_once_it_has_loaded():
    async def scenario():
        limit, started, done = InFlightLimit(1), [], [asyncio.Event() for _ in range(3)]

        async def render(number):
            async with limit.until_loaded() as on_loaded:
                started.append(number)
                on_loaded()
                await done[number].wait()

        tasks = [asyncio.create_task(render(number)) for number in range(3)]
        for _ in range(10):
            await asyncio.sleep(0)
        assert started == [0, 1]
        for event in done:
            event.set()
        await asyncio.gather(*tasks)
        assert started == [0, 1, 2]

    asyncio.run(scenario())
