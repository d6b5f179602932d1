"""Pure functions from HTML to a page."""
