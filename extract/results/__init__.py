"""Gathers linked numbers into results, each told once or several times."""
