"""Models' names."""
