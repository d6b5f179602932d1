"""Full-text search over a skill's pages.

Building: `indexing` cuts each page into passages and finds its `definitions`; `index_writer` stores them in SQLite.
Searching: `query` reads each phrasing, `matching` looks its terms up, `ranking` orders the pages, `names` finds a
definition, `coverage` says what the manual lacks, `excerpts` chooses what to quote, and `reply` writes the JSON.

A skill's script compiles these modules at every start, so the slower imports wait until they are needed.
"""
