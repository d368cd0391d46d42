"""Wordnets, vector spaces and synonym tests, in plain Python."""
