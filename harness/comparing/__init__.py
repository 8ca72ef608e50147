"""Testing whether the differences between systems are real, by resampling their documents and seeds.

The conclusions are drawn in `harness.findings.comparison`. This package gathers the systems' scores from
files or runs, makes sure that they were scored alike, and holds the result.
"""
