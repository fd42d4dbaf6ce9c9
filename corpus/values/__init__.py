"""Dates and marked-up text, as scrapes write them."""
