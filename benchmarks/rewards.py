"""Time CoNLL F1 for each of many short documents in memory, beside CoVal's three functions.

Each ratio is CoVal's CPU time divided by ours, so above 1 we are faster. Both must give the same scores.
"""

import argparse
import random
import sys
import time
import warnings
from collections.abc import Callable, Hashable
from pathlib import Path
from timeit import Timer
from typing import Any

import numpy as np

import harness

Clusters = list[list[Hashable]]
Way = Callable[[list[Clusters], list[Clusters]], list[float | None]]
"""A way to get each document's CoNLL F1, given the keys and the responses."""


def invented(mentions: int, chance: random.Random) -> tuple[Clusters, Clusters]:
    """Return a key of this many mentions, and a response that drops, moves and relinks some of them."""
    entities = max(2, mentions // 4)
    key: Clusters = [[] for _ in range(entities)]
    response: Clusters = [[] for _ in range(entities + entities // 5)]
    for start in range(0, 6 * mentions, 6):
        end, entity = start + chance.randrange(3), chance.randrange(entities)
        key[entity].append((start, end))
        if chance.random() < 0.2:
            entity = chance.randrange(len(response))
        if chance.random() < 0.95:
            response[entity].append((start, end + (chance.random() < 0.05)))
    return list(filter(None, key)), list(filter(None, response))


def as_ids(clusters: Clusters) -> Clusters:
    """Return the clusters with a string in place of each span."""
    return [[f"m{span}" for span in cluster] for cluster in clusters]


def coval(keys: list[Clusters], responses: list[Clusters]) -> list[float | None]:
    """Score with CoVal's MUC, B-cubed and CEAF-e."""
    from coval.conll.reader import get_mention_assignments as assignments
    from coval.eval.evaluator import b_cubed, ceafe, evaluate_documents, muc

    rewards: list[float | None] = []
    for key, response in zip(keys, responses, strict=True):
        document = {0: (key, response, assignments(key, response), assignments(response, key))}
        rewards.append(100 * sum(evaluate_documents(document, one)[2] for one in (muc, b_cubed, ceafe)) / 3)
    return rewards


def one_a_call(**options: Any) -> Way:
    """Return the way that calls `harness.score` for each document."""
    return lambda keys, responses: [
        harness.score(key, response, **options).headline("conll")
        for key, response in zip(keys, responses, strict=True)
    ]


def in_a_batch(**options: Any) -> Way:
    """Return the way that calls `harness.score` once, and breaks the scores down."""

    def rewards(keys: list[Clusters], responses: list[Clusters]) -> list[float | None]:
        scores = harness.score(keys, responses, **options).by("document")
        return [scores[f"#{number}"]["conll"]["f1"] for number in range(1, len(keys) + 1)]

    return rewards


def with_a_scorer(keys: list[Clusters], responses: list[Clusters]) -> list[float | None]:
    """Add the documents to a `Scorer` one by one, and break its scores down."""
    scorer = harness.Scorer(metrics="conll")
    for id, (key, response) in enumerate(zip(keys, responses, strict=True)):
        scorer.add(key, response, id)
    scores = scorer.result().by("document")
    return [scores[str(id)]["conll"]["f1"] for id in range(len(keys))]


WAYS: dict[str, Way] = {
    'one a call, `metrics="conll"`': one_a_call(metrics="conll"),
    "one a call, no `metrics`": one_a_call(),
    "one a call, `warn=False`": one_a_call(warn=False),
    'a batch, `metrics="conll"`': in_a_batch(metrics="conll"),
    'a batch, `metrics="conll"`, `warn=False`': in_a_batch(metrics="conll", warn=False),
    "a batch, no `metrics`": in_a_batch(),
    '`Scorer.add`, `metrics="conll"`': with_a_scorer,
}


def microseconds(way: Way, keys: list[Clusters], responses: list[Clusters]) -> float:
    """Return the least CPU time for each document in several runs, with garbage collection on."""
    timer = Timer(lambda: way(keys, responses), "import gc; gc.enable()", time.process_time)
    return 1e6 * min(timer.repeat(repeat=5, number=1)) / len(keys)


def main() -> None:
    """Print a Markdown table with a row for each way, and a column for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coval", type=Path, metavar="COVAL_FOLDER")
    parser.add_argument("--mentions", nargs="+", type=int, default=[10, 40, 200])
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    sys.path.append(str(given.coval))
    warnings.simplefilter("ignore", harness.InputWarning)  # They are looked for, but not printed.
    chance = random.Random(given.seed)
    rows: dict[str, list[str]] = {}
    for mentions in given.mentions:
        pairs = [invented(mentions, chance) for _ in range(given.documents)]
        spans = [key for key, _ in pairs], [response for _, response in pairs]
        ids = list(map(as_ids, spans[0])), list(map(as_ids, spans[1]))
        for kind, sides in ("spans", spans), ("ids", ids):
            expected, theirs = coval(*sides), microseconds(coval, *sides)
            rows.setdefault(f"{kind} | CoVal", []).append(f"{theirs:.0f} µs")
            for name, way in WAYS.items():
                np.testing.assert_allclose(np.array(way(*sides), float), np.array(expected, float))
                ours = microseconds(way, *sides)
                rows.setdefault(f"{kind} | {name}", []).append(f"{ours:.0f} µs, {theirs / ours:.2f}×")
    print("| Mentions are | Call |", " | ".join(f"{size} mentions" for size in given.mentions), "|")
    print("|---|---|" + "--:|" * len(given.mentions))
    for name, cells in sorted(rows.items(), key=lambda row: row[0].startswith("ids")):
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
