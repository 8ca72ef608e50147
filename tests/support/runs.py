"""Runs and files for the dashboard to show."""

from dataclasses import replace
from datetime import timedelta

from msgspec import structs

MARKUP = "=<img src=planted.png>![a](planted.png)**b**:red[c]$d$&amp;"
"""A formula, HTML, Markdown and Streamlit's own additions to it."""


def conll(*documents, word="w"):
    """Return CoNLL-2012 text. Each document is given as its id and its words' coreference cells."""
    return "".join(
        f"#begin document ({name}); part 000\n"
        + "".join(f"d\t0\t{place}\t{word}{place}\t{cell}\n" for place, cell in enumerate(cells.split()))
        + "\n#end document\n"
        for name, cells in documents
    )


def with_markup(store, run):
    """Store an earlier copy of the run, with MARKUP in every name, id and word."""
    key = [
        replace(
            document,
            id=document.id + MARKUP,
            words=tuple(word + MARKUP for word in document.words),
            syntax=replace(document.syntax, trees=()),
        )
        for document in store.key(run).values()
    ]

    def renamed(read):
        return {
            name + MARKUP: {document + MARKUP: value for document, value in read(run, name).items()}
            for name in run.systems
        }

    copy = structs.replace(
        run,
        id="markup",
        label=MARKUP,
        commit=MARKUP,
        created=run.created - timedelta(days=1),
        corpus=structs.replace(run.corpus, name=MARKUP, split=None),
        documents=tuple(name + MARKUP for name in run.documents),
        genres=tuple(MARKUP + genre for genre in run.genres),
        systems={name + MARKUP: system for name, system in run.systems.items()},
        failures={MARKUP: MARKUP},
    )
    store.save(copy, key, renamed(store.predictions), renamed(store.explanations))
    return copy
