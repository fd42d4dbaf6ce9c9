"""Marks devices and a machine's memory."""
