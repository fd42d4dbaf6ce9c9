"""How a candidate stands to one number."""
