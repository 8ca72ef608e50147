"""Time `harness compare` on three systems with five seeds each, beside corefud-scorer on the same files.

The responses are the keys with some entities removed at random. corefud-scorer is run on one seed's files,
and its time is multiplied by the number of responses, which are all of about one size.
"""

import argparse
import random
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import best_cost, cost
from harness.reports.table import Cell, Table

LOST_ENTITIES = {"weak": 0.15, "middling": 0.1, "strong": 0.05}
"""The share of the key's entities that each system misses."""
SEEDS = 5

_ENTITY_ATTRIBUTE = re.compile(r"(?<=[\t|])Entity=([^|\n]+)")
_BRACKET = re.compile(r"\(?([^-()\[]+)[^()]*\)?")
# These attributes refer to entities, which may have been removed.
_RELATION = re.compile(r"(?<=[\t|])(?:Bridge|SplitAnte)=[^|\n]+")
_FILLER = "Removed=Yes"


def damaged(key: str, share: float, rng: random.Random) -> str:
    """Return the text of a CorefUD file without about this share of its entities."""
    is_kept: dict[str, bool] = {}

    def thinned(attribute: re.Match[str]) -> str:
        brackets = _BRACKET.finditer(attribute[1])
        kept = [bracket[0] for bracket in brackets if is_kept.setdefault(bracket[1], rng.random() >= share)]
        return f"Entity={''.join(kept)}" if kept else _FILLER

    return _ENTITY_ATTRIBUTE.sub(thinned, _RELATION.sub(_FILLER, key))


def write_responses(keys: list[Path], folder: Path) -> None:
    """Write SYSTEM/SEED/DATASET for each system, seed and key."""
    rng = random.Random(0)
    for system, share in LOST_ENTITIES.items():
        for seed in range(SEEDS):
            (folder / system / str(seed)).mkdir(parents=True)
            for key in keys:
                text = damaged(key.read_text(encoding="utf-8"), share, rng)
                (folder / system / str(seed) / key.name).write_text(text, encoding="utf-8")


def rows(gold: Path, official: list[str]) -> list[list[Cell]]:
    """Return the seconds of each scorer, and how many times as long as harness it takes."""
    keys = sorted(gold.glob("*.conllu"))
    with TemporaryDirectory() as folder:
        write_responses(keys, Path(folder))
        systems = [f"{system}={folder}/{system}/*" for system in LOST_ENTITIES]
        compare = [Path(sys.executable).with_name("harness"), "compare", gold, *systems, "--by", "dataset"]
        ours = best_cost(compare).seconds
        one_seed = sum(cost([*official, key, Path(folder, "middling/0", key.name)]).seconds for key in keys)
    theirs = one_seed * len(LOST_ENTITIES) * SEEDS
    return [["harness compare", ours, 1.0], ["corefud-scorer", theirs, theirs / ours]]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="A folder of CorefUD files.")
    parser.add_argument("official", nargs="+", help="The command of corefud-scorer: a Python and the script.")
    arguments = parser.parse_args()
    print(Table(["Scorer", "Seconds", "Ratio"], rows(arguments.gold, arguments.official)).render("markdown"))
