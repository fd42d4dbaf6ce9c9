"""Decides the setup of each number: which of the thread's names and settings belong to it."""
