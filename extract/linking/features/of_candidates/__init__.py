"""What holds of a candidate, whichever number asks."""
