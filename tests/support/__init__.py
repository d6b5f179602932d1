"""Loopback servers and command runners for the tests."""
