"""The commands that teach names and measure the rules."""
