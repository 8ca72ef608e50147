"""Print the least seconds that a scorer's functions take on clusters already in memory.

usage: clusters.py harness|coval|scorch FILE     (FILE holds the key's and the response's clusters as JSON)
"""

import json
import sys
import timeit
from pathlib import Path

Cluster = list[tuple[int, int]]
Corpus = list[list[Cluster]]
"""A corpus has the clusters of each document, and a cluster has the first and last word of each mention."""


def harness(keys: Corpus, responses: Corpus) -> None:
    """Score with this project's default metrics."""
    from harness import score

    score(keys, responses, warn=False).flat()  # A metric is worked out only when it is read.


def coval(keys: Corpus, responses: Corpus) -> None:
    """Score with CoVal's mention, MUC, B-cubed, CEAF-e and LEA metrics."""
    from coval.conll.reader import get_mention_assignments as assignments
    from coval.eval import evaluator

    documents = {
        place: (key, response, assignments(key, response), assignments(response, key))
        for place, (key, response) in enumerate(zip(keys, responses, strict=True))
    }
    for metric in evaluator.mentions, evaluator.muc, evaluator.b_cubed, evaluator.ceafe, evaluator.lea:
        evaluator.evaluate_documents(documents, metric)


def scorch(keys: Corpus, responses: Corpus) -> None:
    """Score with all of scorch's metrics, which take one document at a time."""
    from scorch.main import METRICS

    for pair in zip(keys, responses, strict=True):
        key, response = ([set(cluster) for cluster in side] for side in pair)
        for metric in METRICS.values():
            metric(key, response)


if __name__ == "__main__":
    scorer = {"harness": harness, "coval": coval, "scorch": scorch}[sys.argv[1]]
    sides = json.loads(Path(sys.argv[2]).read_text())
    corpora = [[[list(map(tuple, cluster)) for cluster in document] for document in side] for side in sides]
    print(min(timeit.repeat(lambda: scorer(*corpora), "import gc; gc.enable()", number=1, repeat=5)))
