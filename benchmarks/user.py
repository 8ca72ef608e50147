"""Programs such as a user writes: two systems that cost almost nothing, and some calls from Python."""

from collections import defaultdict

import harness


def same_words(view: harness.View) -> list[list[harness.Mention]]:
    """Group the given mentions by their words."""
    entities = defaultdict(list)
    for mention in view.mentions:
        entities[view.quote(*mention)].append(mention)
    return list(entities.values())


async def capitals(view: harness.View) -> str:
    """Answer as a language model does, with a marked-up copy of the capitalised words and the first."""
    numbers: dict[str, int] = {}
    return " ".join(
        f'<m id="{numbers.setdefault(word, len(numbers))}">{word}</m>' if word.istitle() or at == 0 else word
        for at, word in enumerate(view.words)
    )


def training_loop(key: str, response: str) -> None:
    """Give two workers every document each, merge their scorers, and take the figures for a logger."""
    scorers = [harness.Scorer(on_repeat="skip") for _ in range(2)]
    for gold, answer in zip(harness.read(key), harness.read(response), strict=True):
        for scorer in scorers:
            scorer.add(gold.entities, answer.entities, id=gold.id)
    scorers[0].merge(scorers[1])
    scorers[0].result(warn=False).flat()
