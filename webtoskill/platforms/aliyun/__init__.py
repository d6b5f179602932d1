"""Alibaba Cloud Help."""
