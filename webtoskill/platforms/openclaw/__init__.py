"""OpenClaw Docs."""
