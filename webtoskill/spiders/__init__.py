"""The two spiders and the crawl that they share."""
