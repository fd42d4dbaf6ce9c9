"""How likely a row is to be right, and why it may not be."""
