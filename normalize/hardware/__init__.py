"""Devices' and rigs' names."""
