"""Where things go: on which page, at which address, and at which spot of a plot."""
