"""Marks the formats of KV caches."""
