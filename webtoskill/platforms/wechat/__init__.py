"""WeChat articles."""
