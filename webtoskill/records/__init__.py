"""The plain data that passes between the readers, the crawl and the pipelines."""
