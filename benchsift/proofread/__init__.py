"""A second reviewer: the user's own model reads posts again, and is held to their words."""
