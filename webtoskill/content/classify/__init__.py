"""Tells a page from a shell that scripts must fill, a wall and an empty answer."""
