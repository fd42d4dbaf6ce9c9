"""What sites and their export tools write: in TOML where naming the keys is enough, and else in code."""
