"""Everything that compares a response (a system's output) with a key (the correct annotation).

`scorer.Scorer` is the way in, and `scores.Scores` is the result. On the way, a `protocol` settles the rules,
`matching` pairs the mentions, and each of the `metrics` counts what it needs. Each batch of documents leaves
a `tally`, and `summing` puts the tallies together. `stats` builds intervals and tests on the counts, and
`analysis` classifies the errors.
"""
