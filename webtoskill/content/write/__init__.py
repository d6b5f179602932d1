"""Writes a cleaned body as Markdown and as an HTML snapshot."""
