"""Reads Word, Excel and PowerPoint files. Importing `read.py` loads the parser, anydoc.

The parser drops some text and knows no code fonts. So `word.py`, `workbook.py` and `slides.py` first edit the XML of
a modern file, and put placeholders there for HTML of their own. `markup.py` then writes what the parser returns.
"""
