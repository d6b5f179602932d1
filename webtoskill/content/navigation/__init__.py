"""What a page says about the site around it: its menu and its links."""
