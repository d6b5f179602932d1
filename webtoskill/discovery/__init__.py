"""Finds the URLs to visit, and says why each other link is not followed.

A route (`routes/`) decides the order and what is kept. It hands every link to the `frontier`, which admits a page
once or names a refusal. `context` is all that the crawl gives to discovery.
"""
