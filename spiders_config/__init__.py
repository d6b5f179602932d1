"""One TOML profile per known host or generator."""
