"""The lists that a site publishes of its own pages."""
