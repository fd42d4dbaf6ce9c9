"""Marks the formats of weights."""
