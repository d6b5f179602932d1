"""ChatWiki Docs."""
