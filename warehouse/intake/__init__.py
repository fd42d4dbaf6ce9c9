"""Posts on their way in: which stored post each is a copy of, and which text is current."""
