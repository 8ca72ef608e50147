"""Time `harness score --repair` on a careless marked-up copy of a book, beside scoring the book itself."""

import argparse
import json
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import harness
from benchmarks.timing import best_cost
from harness.reports.table import Cell, Table

LOST_SENTENCES = 0.01
MISSPELT_WORDS = 0.01
ADDED_WORDS = 0.003


def careless_answer(document: harness.Document, rng: random.Random) -> str:
    """Return the document with tags around its mentions, and with a language model's slips."""
    words = [word[:2] + word[3:] if rng.random() < MISSPELT_WORDS else word for word in document.words]
    mentions = [(mention, number) for number, entity in enumerate(document.entities) for mention in entity]
    for mention, number in sorted(mentions, key=lambda pair: pair[0].end - pair[0].start):
        words[mention.start] = f'<m id="{number}">{words[mention.start]}'
        words[mention.end] += "</m>"
    words = [f"indeed {word}" if rng.random() < ADDED_WORDS else word for word in words]
    kept = [sentence for sentence in document.sentences if rng.random() >= LOST_SENTENCES]
    return "Here is the text:\n" + " ".join(words[word] for sentence in kept for word in sentence)


def row(key: Path) -> list[Cell]:
    """Return the table's row for a key: the cost of scoring it against itself, and of repairing a copy."""
    documents, rng = harness.read(key), random.Random(0)
    records = [{"id": document.id, "answer": careless_answer(document, rng)} for document in documents]
    score = [Path(sys.executable).with_name("harness"), "score", key]
    with TemporaryDirectory() as folder:
        answers = Path(folder, "answers.jsonl")
        answers.write_text("".join(json.dumps(record) + "\n" for record in records))
        clean, repaired = best_cost([*score, key]), best_cost([*score, answers, "--repair"])
    words = sum(len(document.words) for document in documents)
    return [key.name, words, clean.seconds, repaired.seconds, round(repaired.megabytes)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", nargs="+", type=Path, help="Files with words and gold chains.")
    header = ["Key", "Words", "Seconds, clean", "Seconds, repaired", "MB, repaired"]
    print(Table(header, [row(key) for key in parser.parse_args().keys]).render("markdown"))
