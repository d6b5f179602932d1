"""Code that is copied into every skill: standard library only, Python 3.9 and later."""
