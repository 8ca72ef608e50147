"""Where harness keeps its files, how it writes them, and its caches."""
