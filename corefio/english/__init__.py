"""What the English words of a mention say about it."""
