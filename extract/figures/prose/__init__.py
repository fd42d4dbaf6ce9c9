"""Speeds and first-token times in running text."""
