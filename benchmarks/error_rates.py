"""How often `harness compare` calls equal systems different, and how often it finds a real difference.

Run it from the repository's root, as `python -m benchmarks.error_rates [TRIALS]`. It prints the table of
docs/compare.md.
"""

import sys
from typing import Any

from harness.findings.comparison import rank
from harness.scorers.stats.resampling import Resampling
from tests.support.simulated_systems import simulate

CASES: dict[str, dict[str, Any]] = {
    "2 systems, no seeds": {"seeds": (1, 1), "noise": 0},
    "6 systems, no seeds": {"seeds": (1,) * 6, "noise": 0},
    "6 systems, no seeds, 8 documents": {"seeds": (1,) * 6, "noise": 0, "datasets": (8,)},
    "2 seeds each": {"seeds": (2, 2)},
    "3 seeds each": {"seeds": (3, 3)},
    "5 seeds each": {"seeds": (5, 5)},
    "1 seed against 2": {"seeds": (1, 2)},
    "1 seed against 5": {"seeds": (1, 5)},
    "2 steady seeds each": {"seeds": (2, 2), "noise": 0.02},
    "3 steady seeds each": {"seeds": (3, 3), "noise": 0.02},
    "2 noisy seeds against 2 steady ones": {"seeds": (2, 2), "noise": (0.3, 0.02)},
    "3 noisy seeds against 3 steady ones": {"seeds": (3, 3), "noise": (0.3, 0.02)},
    "2 noisy seeds against 5 steady ones": {"seeds": (2, 5), "noise": (0.3, 0.02)},
    "4 systems, 2 seeds each": {"seeds": (2,) * 4},
    "4 systems, 3 seeds each": {"seeds": (3,) * 4},
    "4 systems, 5 seeds each": {"seeds": (5,) * 4},
    "4 systems with 1, 1, 3 and 5 seeds": {"seeds": (1, 1, 3, 5)},
    "3 systems, 5 seeds, macro-average of 4 datasets": {"seeds": (5,) * 3, "datasets": (2, 6, 10, 30)},
}
POWER_TRIALS = 100
LEAD = 0.5
"""The first system's lead in the trials of power, in log odds. It is about 9 points."""


def rates(trials: int, case: dict[str, Any]) -> tuple[float, float]:
    """Return the share of trials with any false finding, and the share that finds a real lead."""
    false = found = 0
    skills = [LEAD, *[0] * (len(case["seeds"]) - 1)]
    for trial in range(trials):
        resampling = Resampling(resamples=400, seed=trial)
        [equal] = rank(simulate(trial, **case), ["muc"], resampling, macro=True).values()
        false += any(equal.clearly_better(pair.a, pair.b) for pair in equal.comparisons)
    for trial in range(POWER_TRIALS):
        resampling = Resampling(resamples=400, seed=trial)
        [unequal] = rank(simulate(trial, **case, skills=skills), ["muc"], resampling, macro=True).values()
        found += unequal.clearly_better("s0", "s1") == "s0"
    return false / trials, found / POWER_TRIALS


if __name__ == "__main__":
    print("| Systems | Equal, but some pair called different | A real lead is found |\n|---|--:|--:|")
    for title, settings in CASES.items():
        false_rate, power = rates(int(sys.argv[1]) if sys.argv[1:] else 300, settings)
        print(f"| {title} | {false_rate:.1%} | {power:.0%} |", flush=True)
