"""Yuque."""
