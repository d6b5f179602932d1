"""What is written for each page."""
