"""What the learned systems share: mentions and their pairs as arrays, folds, decoders and boosted trees."""
