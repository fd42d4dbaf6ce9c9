"""Records as posts: those of a known site, and rows whose columns say what they hold."""
