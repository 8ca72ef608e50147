"""The former home of `harness.score`."""

from harness.scoring import score as score
