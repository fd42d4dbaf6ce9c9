"""The interactive review."""
