"""Score, compare and gate coreference resolvers."""
