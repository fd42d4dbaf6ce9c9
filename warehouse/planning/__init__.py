"""Decides which posts an ingest has to read, and with which ancestors."""
