"""Takes a source, a post or an author out of a warehouse, and keeps them out."""
