"""Plain HTTP under the address rule: pinned names and verified TLS."""
