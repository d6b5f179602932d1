"""The crawl loop, and what it needs to turn each URL into an outcome."""
