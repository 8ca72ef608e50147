"""CANDEL (Nicolae and Nicolae, 2008): pronouns resolved by patterns learned from parse paths."""
