"""What the learned systems share: mention pairs as arrays, decoders and boosted trees."""
