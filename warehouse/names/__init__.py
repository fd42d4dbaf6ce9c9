"""The names that a warehouse keeps: the gazetteers' specs, and the files that its user taught it."""
