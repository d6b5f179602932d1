"""Javadoc."""
