"""The GAP benchmark's key, and answers to it."""
