"""The commands that read posts, or remove them."""
