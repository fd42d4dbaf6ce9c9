"""Marks counts of tokens and of requests."""
