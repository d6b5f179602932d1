"""Turn public online documentation into an Agent Skill."""

__version__ = "0.2.0"
