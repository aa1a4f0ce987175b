"""Writes random programs, and compares their builds with the interpreter; see docs/random-testing.md."""
