"""Reads the outputs that give their values by key."""
