"""Dependency and constituent trees, and the heads that they give to mentions."""
