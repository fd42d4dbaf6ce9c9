"""Marks engines' settings, in commands and in prose."""
