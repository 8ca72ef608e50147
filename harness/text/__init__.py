"""From plain text to chains: the model file, its training, and the resolver that uses it."""
