"""Everything that compares a response (a system's output) with a key (the correct annotation).

`scorer.Scorer` is the way in, and `scores.Scores` is the result. On the way, a `protocol`
settles the rules, `matching` pairs the mentions, and each of the `metrics` counts what it needs. `stats`
builds intervals and tests on those counts, and `analysis` classifies the errors.
"""
