"""The fields of a row. Each knows its own candidates, features and columns."""
