"""What the commands print while and after they run."""
