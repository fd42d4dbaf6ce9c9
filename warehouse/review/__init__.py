"""Which rows to review, and in what order."""
