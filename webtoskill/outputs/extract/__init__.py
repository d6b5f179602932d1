"""One page or document as Markdown, with a record of where it came from."""
