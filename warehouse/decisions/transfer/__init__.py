"""Decisions on their way out of a warehouse, or into another."""
