"""Turns a reply into rows. What the thread does not say is dropped."""
