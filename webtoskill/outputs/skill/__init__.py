"""The Agent Skill: its metadata, its files, its zip, and installing it."""
