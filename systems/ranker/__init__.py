"""A gradient-boosted mention ranker. docs/ranker.md explains it."""
