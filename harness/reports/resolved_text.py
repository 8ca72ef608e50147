"""A resolved text for the terminal, and as JSON."""

from collections import defaultdict
from typing import Any

import click

from corefio.inert import printable_lines, without_controls
from harness.text.resolver import ResolvedText

_COLOURS = ("blue", "red", "green", "magenta", "cyan", "yellow")
_PALETTE = (*_COLOURS, *(f"bright_{colour}" for colour in _COLOURS))


def bracketed(document: ResolvedText, *, coloured: bool) -> str:
    """The text with each mention as [words]_chain, in the colour of the innermost chain."""
    text = "\r\n".join(map(without_controls, document.text.split("\r\n")))
    opening, closing = defaultdict(list), defaultdict(list)
    for chain, entity in enumerate(document.entities, 1):
        for start, end in map(document.characters, entity):
            opening[start].append((end, chain))
            closing[end].append((start, chain))

    def painted(piece: str, chain: int) -> str:
        return click.style(piece, fg=_PALETTE[(chain - 1) % len(_PALETTE)]) if coloured and chain else piece

    pieces, inside, done = [], [0], 0
    for place in sorted({*opening, *closing, len(text)}):
        pieces.append(painted(text[done:place], inside[-1]))
        for _, chain in sorted(closing[place], reverse=True):
            pieces.append(painted(f"]_{chain}", chain))
            inside.pop()
        for _, chain in sorted(opening[place], reverse=True):
            pieces.append(painted("[", chain))
            inside.append(chain)
        done = place
    shown = "".join(pieces)
    # A command to a CI runner may span several pieces, so a text that holds one goes without colours.
    plain = click.unstyle(shown).replace("\r\n", "\n")
    inert = printable_lines(plain)
    return shown if inert == plain else inert


def as_data(document: ResolvedText) -> dict[str, Any]:
    chains = [
        {
            "type": entity[0].type,
            "mentions": [
                {"text": document.text[start:end], "start": start, "end": end}
                for start, end in map(document.characters, entity)
            ],
        }
        for entity in document.entities
    ]
    return {"id": document.id, "chains": chains}
