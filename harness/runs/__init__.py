"""Runs: what they hold, where they are stored, and what of them may be published."""
