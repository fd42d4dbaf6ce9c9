"""What the decisions do to the rows today."""
