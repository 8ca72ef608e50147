"""Simulated systems, whose true skill is known, for checking the error rates of the significance tests."""

import numpy as np

from harness.scorers.protocol import ScoringProtocol
from harness.scorers.scores import Scores
from harness.scorers.signature import Signature


def simulate(trial, seeds, *, skills=None, noise=0.15, datasets=(30,)):
    """Return systems with these numbers of seeds, on a key whose datasets have these numbers of documents.

    Documents differ in size and difficulty, each system has its own good and bad documents, and a seed shifts
    the skill on all documents at once, by `noise`. Skills are log odds: 0.15 is about 3 points of MUC F1.
    """
    random = np.random.default_rng(trial)
    documents = sum(datasets)
    links = random.lognormal(4, 0.8, documents).astype(int) + 3
    ease = random.normal(0.8, 0.5, documents)
    key = {
        "scoring": Signature(protocol=ScoringProtocol(name="conll2012"), key="key"),
        "documents": tuple(map(str, range(documents))),
        "genres": ("",) * documents,
        "datasets": tuple(f"set{place}" for place, size in enumerate(datasets) for _ in range(size)),
    }
    systems = {}
    for place, number in enumerate(seeds):
        odds = ease + (skills[place] if skills else 0) + random.normal(0, 0.15, documents)
        spread = np.broadcast_to(noise, len(seeds))[place]
        systems[f"s{place}"] = []
        for luck in random.normal(0, spread, number):
            chance = 1 / (1 + np.exp(-odds - luck))
            right, wrong = random.binomial(links, chance), random.binomial(links, 0.7 * (1 - chance))
            counts = np.column_stack([right, links, right, right + wrong]).astype(float)
            systems[f"s{place}"].append(Scores(**key, counts={"muc": counts}))
    return systems
