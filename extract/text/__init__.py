"""The text as the rules see it: Markdown seen through, words, and offsets."""
