"""The names that the gazetteers lack, and teaching them."""
