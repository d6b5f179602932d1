"""Building many skills on scrapyd nodes. Nothing here imports Scrapy."""
