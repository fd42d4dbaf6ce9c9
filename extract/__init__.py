"""A post and its thread in, measurements out. Importing this package is cheap; `pipeline` loads spaCy."""

# From this confidence up, answers use a row without a review.
TRUSTED_CONFIDENCE = 0.8
