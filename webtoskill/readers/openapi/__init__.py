"""Reads OpenAPI and Swagger descriptions: one page for each operation, tag and large schema.

`viewers` finds the descriptions that a web page shows, `references` names the other files that one needs, and
`pages` writes the pages. Nothing here downloads; `crawl.descriptions` does.
"""
