"""URL OUT IN_FLIGHT [BROWSER]: Crawl4AI's deep crawl without delays, in the general set-up that scored best."""

import asyncio
import json
import os
import re
import sys
from functools import partialmethod
from pathlib import Path
from urllib.parse import urljoin


async def crawl(start: str, out: str, in_flight: str, browser: str = "") -> None:
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # or importing it waits for a download
    import crawl4ai
    from crawl4ai import deep_crawling
    from crawl4ai.async_crawler_strategy import AsyncHTTPCrawlerStrategy
    from playwright.async_api import BrowserType

    folder = deep_crawling.URLPatternFilter(["^" + re.escape(urljoin(start, "."))])
    in_scope = deep_crawling.FilterChain([folder, deep_crawling.ContentTypeFilter(["text/html"])])
    config = crawl4ai.CrawlerRunConfig(
        cache_mode=crawl4ai.CacheMode.BYPASS,
        verbose=False,
        mean_delay=0,
        max_range=0,
        semaphore_count=int(in_flight),
        deep_crawl_strategy=deep_crawling.BFSDeepCrawlStrategy(max_depth=100, filter_chain=in_scope),
        # Its pruning filter is left off: it costs time and deletes tokens from code.
        markdown_generator=crawl4ai.DefaultMarkdownGenerator(),
        # Unlike excluded_tags, this narrows the Markdown and leaves the navigation links to follow.
        target_elements=[
            "article",
            ":is(main, [role=main]):not(:has(article))",
            "body:not(:has(article)):not(:has(main)):not(:has([role=main]))",
        ],
    )
    if browser:  # it has no option for the browser's path
        BrowserType.launch = partialmethod(BrowserType.launch, executable_path=browser)  # type: ignore[method-assign,assignment]
        crawler = crawl4ai.AsyncWebCrawler(config=crawl4ai.BrowserConfig(verbose=False))
    else:
        crawler = crawl4ai.AsyncWebCrawler(crawler_strategy=AsyncHTTPCrawlerStrategy())
    async with crawler:
        results = await crawler.arun(start, config=config)
    rows = [{"url": page.url, "markdown": page.markdown.raw_markdown} for page in results if page.success]
    Path(out, "pages.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(crawl(*sys.argv[1:]))
