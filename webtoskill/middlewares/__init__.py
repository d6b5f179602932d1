"""Download policies, one to a module."""
