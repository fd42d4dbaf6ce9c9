"""The commands that show and decide rows."""
