"""Finds the reported numbers, in table cells and in prose."""
