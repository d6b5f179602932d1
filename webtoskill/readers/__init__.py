"""One reader for each kind of document, chosen by media type."""
