"""The commands that write files for others."""
