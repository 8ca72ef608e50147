"""Protocols, mention matching, metrics, significance tests and error analysis."""
