"""KanCloud."""
