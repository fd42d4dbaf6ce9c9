"""Reads engines' own output, whose format says what each number is."""
