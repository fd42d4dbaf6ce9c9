"""The formula, its coefficients and their fit."""
