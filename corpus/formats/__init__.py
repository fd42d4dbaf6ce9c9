"""A reader for each kind of file. Those that hold records hand them to `records`."""
