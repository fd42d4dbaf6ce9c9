"""The pages that `benchsift site` writes, and their one-file form, `benchsift report`."""
