"""Everything made from a finished crawl. Nothing here fetches."""
