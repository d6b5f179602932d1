"""Finds a page's body and title, and removes the boilerplate."""
