"""Where harness keeps its files, and how it writes them."""
