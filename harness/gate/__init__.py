"""The regression gate: whether a run is worse than a baseline, and what broke."""
