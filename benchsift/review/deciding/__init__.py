"""From what a person types or picks to entries for the log."""
