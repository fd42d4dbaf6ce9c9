"""Marks models' names."""
