"""Requests, replies, and the two ways between them: a live server and batch files."""
