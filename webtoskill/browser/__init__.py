"""Rendering pages in Chromium. Playwright is imported only when the first page is rendered."""
