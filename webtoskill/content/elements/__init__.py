"""Reduces code, tables, tabs, formulas and media to one plain form each."""
