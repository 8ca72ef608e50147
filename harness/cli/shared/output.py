"""Printing the results and warnings of a command, so that text from users' files stays text."""
