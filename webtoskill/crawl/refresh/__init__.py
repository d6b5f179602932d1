"""What protects the last crawl in a refresh: its copies, the check for outages, and the guard on the whole run."""
