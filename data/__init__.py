"""Corpus manifests, the sample corpus and trained weights, which are installed as `harness.data`."""
