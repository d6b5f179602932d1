"""Parsing a page, and asking what its elements are and where they stand."""
