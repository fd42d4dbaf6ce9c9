"""Rows and their words as text for a terminal."""
