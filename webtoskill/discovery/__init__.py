"""Where addresses come from, and which of them belong to the manual."""
