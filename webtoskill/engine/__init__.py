"""The one crawl engine: fetch, read and account for each address that a route names."""
