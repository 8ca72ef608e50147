"""Altair charts. Each is a pure function of a DataFrame, so pages and reports draw the same."""
