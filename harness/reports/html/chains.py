"""A text with its chains coloured, in one column or several side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from markupsafe import Markup, escape

from corefio import Entity, Mention, Text
from corefio.align.unplaced import cuts_word
from corefio.document import Span
from harness.reports.charts.colours import CHAINS
from harness.reports.html.markup import tag

LONGEST_ROW = 120
"""In words. Some formats mark no sentences."""
WORDS_SHOWN = 2000


class Column(NamedTuple):
    title: str
    chains: Mapping[int, Entity]
    """By the number that is shown."""
    errors: Mapping[Span, Sequence[str]] = {}
    """What is wrong with each mention that is marked."""


class _Drawn(NamedTuple):
    chain: int
    last: float
    opening: Markup


def numbered(entities: Sequence[Entity], like: Mapping[int, Entity] | None = None) -> dict[int, Entity]:
    """In text order, singletons last. A chain takes the number of the most similar one in `like`."""
    like = like or {}
    ordered = sorted(filter(None, entities), key=lambda chain: (len(chain) == 1, min(m.span for m in chain)))
    owner = {mention.span: number for number, chain in like.items() for mention in chain}
    shared = Counter(
        (place, owner[m.span]) for place, chain in enumerate(ordered) for m in chain if m.span in owner
    )
    numbers: dict[int, int] = {}
    taken: set[int] = set()
    for (place, number), _ in shared.most_common():
        if place not in numbers and number not in taken:
            numbers[place] = number
            taken.add(number)
    fresh = count(max(like, default=0) + 1)
    return {numbers.get(place) or next(fresh): chain for place, chain in enumerate(ordered)}


def rows_of(text: Text) -> list[range]:
    """The sentences, with overlong ones cut."""
    return [
        sentence[start : start + LONGEST_ROW]
        for sentence in text.sentences
        for start in range(0, len(sentence), LONGEST_ROW)
    ]


def parts_of(rows: Sequence[range]) -> list[list[range]]:
    """Runs of rows that a browser can draw at once."""
    parts: defaultdict[int, list[range]] = defaultdict(list)
    words = 0
    for row in rows:
        parts[words // WORDS_SHOWN].append(row)
        words += len(row)
    return list(parts.values())


def chains_html(text: Text, columns: Sequence[Column], rows: Sequence[range], focus: int = -1) -> Markup:
    """A line for each row, and the one that holds the word `focus` stands out."""
    coverings = [_covering(column, rows[0].start, rows[-1].stop) for column in columns]
    head = tag("tr", tag("th"), *(tag("th", column.title) for column in columns))
    lines = (
        tag(
            "tr",
            tag("th", text.sentence_of(row.start) + 1),
            *(tag("td", Markup().join(_row(text, row, covering)), dir="auto") for covering in coverings),
            css="focus" if focus in row else "",
        )
        for row in rows
    )
    shown = {drawn.chain for covering in coverings for stack in covering.values() for drawn in stack}
    hover = ",".join(f".chains:has(.entity-{number}:hover) .entity-{number}" for number in sorted(shown))
    style = tag("style", f"{hover} {{ --fill: 55%; }}") if shown else Markup()
    return tag("div", style, tag("table", tag("thead", head), tag("tbody", *lines)), css="chains")


def _covering(column: Column, start: int, stop: int) -> dict[float, list[_Drawn]]:
    """For each word and empty node from start to stop, the mentions around it, outermost first."""
    mentions = [
        (mention, number)
        for number, chain in column.chains.items()
        for mention in chain
        if mention.start <= stop and mention.end >= start - 1
    ]
    covering: defaultdict[float, list[_Drawn]] = defaultdict(list)
    for mention, number in sorted(mentions, key=lambda pair: (_places(pair[0])[0], -_places(pair[0])[-1])):
        places = _places(mention)
        drawn = _Drawn(number, places[-1], _opening(column, number, mention))
        for place in places:
            covering[place].append(drawn)
    return covering


def _places(mention: Mention) -> Sequence[float]:
    return range(mention.start, mention.end + 1) if cuts_word(mention) else mention.positions


def _opening(column: Column, number: int, mention: Mention) -> Markup:
    size, errors = len(column.chains[number]), column.errors.get(mention.span, ())
    about = f"Chain {number}, {size} mentions" if size > 1 else "Singleton"
    return Markup('<span class="mention entity-{} {}{}" title="{}">').format(
        number,
        f"chain-{(number - 1) % len(CHAINS)}" if size > 1 else "singleton",
        " wrong" if errors else "",
        "; ".join(filter(None, [about, mention.type, *errors])),
    )


def _row(text: Text, row: range, covering: Mapping[float, list[_Drawn]]) -> Iterator[Markup]:
    """A mention that crosses another, or has a gap, is closed there and opened again."""
    zeros = [place for place in covering if place % 1 and row.start - 0.5 < place < row.stop - 0.5]
    around: list[_Drawn] = []
    space, previous = "", -1.0
    for place in sorted([*row, *zeros]):
        wanted = covering.get(place, [])
        while around and (len(around) > len(wanted) or around[-1] is not wanted[len(around) - 1]):
            yield _closing(around.pop(), previous)
        yield Markup(space)
        yield from (drawn.opening for drawn in wanted[len(around) :])
        yield escape("∅" if place % 1 else text.words[int(place)])
        glued = not place % 1 and text.space_after and not text.space_after[int(place)]
        around, space, previous = list(wanted), "" if glued else " ", place
    yield from (_closing(drawn, previous) for drawn in reversed(around))


def _closing(drawn: _Drawn, place: float) -> Markup:
    return Markup(f"<sub>{drawn.chain}</sub></span>" if place == drawn.last else "</span>")


def in_sentence(text: Text, mention: Mention, context: int = 12) -> Markup:
    """A mention, marked among the nearest words of its sentence."""
    start, end = (min(max(word, 0), len(text.words) - 1) for word in mention.span)
    sentences = range(
        text.sentences[text.sentence_of(start)].start, text.sentences[text.sentence_of(end)].stop
    )
    first, last = max(sentences[0], start - context), min(sentences[-1], end + context)
    before, own, after = text.quote(first, start - 1), text.quote(start, end), text.quote(end + 1, last)
    if mention.zero and len(mention.positions) == 1:
        before, own = f"{before} {own}", "∅"
    cuts = ["… " if first > sentences[0] else "", " …" if last < sentences[-1] else ""]
    return tag("p", cuts[0], before, " ", tag("mark", own), " ", after, cuts[1], dir="auto")
