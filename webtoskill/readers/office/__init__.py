"""Reads Word, Excel and PowerPoint files. Importing `read.py` loads the parser."""
