"""The command and options that ask a language model."""
