"""The benchmarks on real manuals: fetching them, scoring a crawl, and racing the peers."""
