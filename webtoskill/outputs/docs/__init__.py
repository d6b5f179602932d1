"""A section of a site as a Markdown collection: a folder for each language, and README files that index them."""
