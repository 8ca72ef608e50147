"""Small keys and responses, written to the working folder."""

import json
from pathlib import Path

WORDS = ["Ada", "told", "Ben", "she", "sold", "his", "mill"]
RIGHT, WRONG, SPLIT = "(1) - (2) (1) - (2) -", "(1) - (2) (2) - (2) -", "(1) - (2) (3) - (2) -"


def write_conll(name, *documents, prefix="story"):
    lines = []
    for number, cells in enumerate(documents):
        rows = (
            f"d 0 {at} {word} {cell}"
            for at, (word, cell) in enumerate(zip(WORDS, cells.split(), strict=True))
        )
        lines += [f"#begin document ({prefix}{number}); part 000", *rows, "", "#end document"]
    Path(name).write_text("\n".join([*lines, ""]))


def write_files():
    write_conll("key", *[RIGHT] * 8)
    write_conll("good", SPLIT, *[RIGHT] * 7)
    write_conll("worse", SPLIT, RIGHT, RIGHT, WRONG, *[RIGHT] * 4)
    write_conll("bad", *[WRONG] * 8)


def edit_run(name, change):
    run = json.loads(Path(name).read_text())
    change(run)
    Path(name).write_text(json.dumps(run))
