"""What `harness resolve` prints: a text with its chains marked, or the chains as JSON."""

from collections import defaultdict
from typing import Any

import click

from corefio import Mention
from corefio.formats.common.losses import crossing_mentions
from corefio.inert import printable_lines, without_controls
from harness.text.resolver import ResolvedText

_NO_CHAIN = 0
_COLOURS = ("blue", "red", "green", "magenta", "cyan", "yellow")
_PALETTE = (*_COLOURS, *(f"bright_{colour}" for colour in _COLOURS))


def crossing(document: ResolvedText) -> list[Mention]:
    """Return the mentions that start inside another and end after it, which nested brackets cannot show."""
    mentions = tuple(document.mentions)
    return [mentions[place] for place in crossing_mentions(mentions, may_touch=False)]


def bracketed(document: ResolvedText, *, coloured: bool) -> str:
    """Return the text with each mention as [words]_N, where N numbers its chain.

    The `crossing` mentions are left unmarked. With `coloured`, each piece of text has the terminal colour
    of the innermost mention around it.
    """
    text = "\r\n".join(map(without_controls, document.text.split("\r\n")))
    # These hold the mentions that open and close at each character: their other edge, and their chain.
    opening, closing = defaultdict(list), defaultdict(list)
    unmarked = set(crossing(document))
    for chain, entity in enumerate(document.entities, 1):
        for start, end in (document.characters(mention) for mention in entity if mention not in unmarked):
            opening[start].append((end, chain))
            closing[end].append((start, chain))

    def painted(piece: str, chain: int) -> str:
        if not coloured or chain == _NO_CHAIN:
            return piece
        return click.style(piece, fg=_PALETTE[(chain - 1) % len(_PALETTE)])

    pieces = []
    inside = [_NO_CHAIN]  # The chains of the mentions that are open, with the innermost last.
    done = 0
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
    """Return the chains for JSON. A mention's start and end count characters, as in a Python slice."""
    chains = []
    for entity in document.entities:
        mentions = [
            {"text": document.text[start:end], "start": start, "end": end}
            for start, end in map(document.characters, entity)
        ]
        chains.append({"type": entity[0].type, "mentions": mentions})
    return {"id": document.id, "chains": chains}
