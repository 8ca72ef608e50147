"""Time the system `encoder`, compare other encoders on GUM dev, and test it on genres that it has not seen.

python -m benchmarks.encoders speed
python -m benchmarks.encoders variants
python -m benchmarks.encoders genres
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import torch

import harness
from benchmarks.resolving import SIZES, paragraphs
from benchmarks.timing import HARNESS, cost
from harness.corpora import Corpus
from harness.reports.table import Table
from harness.systems.base import TrainingDocument, TrainingSet
from harness.systems.encoder.system import Encoder
from harness.systems.ranker.system import Ranker
from harness.systems.view import view_of

GUM = Corpus.named("gum")


def in_int8():
    """Return the default system, with its encoder's matrices as bytes."""
    from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

    system = Encoder(cache=False)
    network = system._pretrained.network
    quantize_dynamic(network, {torch.nn.Linear: per_channel_dynamic_qconfig}, inplace=True)
    return system


VARIANTS = {
    "8 layers": lambda: Encoder(cache=False),
    "int8": in_int8,
    "6 layers": lambda: Encoder(layers=6, cache=False),
    "11 layers": lambda: Encoder(layers=11, cache=False),
    "distilled": lambda: Encoder(model="distilbert/distilroberta-base", layers=6, cache=False),
}


def fitted(system, documents):
    """Return the system, trained on the documents with their gold mentions."""
    system.fit(TrainingSet(TrainingDocument.of(each, view_of(each)) for each in documents))
    return system


def responses(system, keys):
    """Return the system's answer to each key."""
    return [replace(key, entities=tuple(map(tuple, system.resolve(view_of(key)).entities))) for key in keys]


def figures(keys, answers):
    """Return CoNLL F1 and the same-sentence pronoun F."""
    flat = harness.score(keys, answers, metrics=["conll", "pronouns"]).flat()
    return [flat["conll/f1"], flat["pronouns/f1"]]


def variants(names):
    """Print a row for each variant, trained on every fourth training document."""
    torch.set_num_threads(1)
    training, dev = GUM.documents("train")[::4], GUM.documents("dev")
    rows = []
    for name in names or VARIANTS:
        system = fitted(VARIANTS[name](), training)
        start = process_time()
        answers = responses(system, dev)
        speed = round(sum(len(key.words) for key in dev) / (process_time() - start))
        rows.append([name, *figures(dev, answers), speed])
    print(Table(["Encoder", "CoNLL F1", "Pronoun F", "Words a CPU second"], rows).render("markdown"))


def genres():
    """Print the scores on dev when each half of the genres is resolved after training on the other half."""
    training, dev = GUM.documents("train"), GUM.documents("dev")
    names = sorted({document.genre for document in training})
    answers = {Ranker: [], Encoder: []}
    for unseen in (names[::2], names[1::2]):
        for kind, found in answers.items():
            system = fitted(kind(), [each for each in training if each.genre not in unseen])
            found += responses(system, [key for key in dev if key.genre in unseen])
    rows = [[kind.__name__.lower(), *figures(dev, found)] for kind, found in answers.items()]
    print(Table(["System", "CoNLL F1", "Pronoun F"], rows).render("markdown"))
    print(harness.compare(dev, {kind.__name__: found for kind, found in answers.items()}, metrics="conll"))


def speed():
    """Print the elapsed time and the memory of `harness resolve`, on ever more of LitBank as one text."""
    rows = []
    with TemporaryDirectory() as folder:
        file = Path(folder) / "text.txt"
        for size in SIZES:
            file.write_text("\n\n".join(paragraphs(size)), encoding="utf-8")
            taken = cost([HARNESS, "resolve", file, "--system", "encoder"])
            rows.append([size, taken.seconds, round(size / taken.seconds), round(taken.megabytes)])
    print(Table(["Words", "Seconds", "Words a second", "MB"], rows).render("markdown"))


if __name__ == "__main__":
    jobs = {"speed": speed, "variants": lambda: variants(sys.argv[2:]), "genres": genres}
    jobs[sys.argv[1]]()
