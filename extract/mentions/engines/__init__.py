"""Marks engines, their versions and their backends."""
