"""Cue words as TOML, and beside them the models that check each file's keys."""
