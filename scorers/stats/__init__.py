"""Intervals and significance tests, computed from each document's counts."""
