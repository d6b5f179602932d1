"""Reads a PDF. `read.py` lists the steps; importing it loads PDFium."""
