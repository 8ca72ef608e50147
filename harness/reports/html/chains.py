"""A text as HTML with its coreference chains coloured, in one column or several side by side.

The text is laid out in rows, one for each sentence, and a long text is cut into parts of many rows. A
position is a word's number or, for a zero (a mention with no word), a fraction between two such numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import count
from typing import NamedTuple

from markupsafe import Markup, escape

from corefio import Entity, Mention, Text
from corefio.align.unplaced import cuts_word
from corefio.document import is_word
from harness.findings.error_cases import Place, place_of
from harness.findings.excerpts import is_bare_zero
from harness.reports.charts.colours import CHAINS
from harness.reports.html.markup import tag

LONGEST_ROW = 120
"""A sentence is cut into rows of this many words, since some formats mark no sentences."""
WORDS_SHOWN = 2000
"""A part has about this many words, which a browser can draw at once."""
CONTEXT_WORDS = 12
NO_CHAIN = 0
_RULES = files(__package__).joinpath("chains.css").read_text(encoding="utf-8")


class AnnotatedColumn(NamedTuple):
    """One annotation of the text, such as the key or a system's response."""

    title: str
    chains: Mapping[int, Entity]
    """The chains are keyed by the number that is shown beside their mentions."""
    errors: Mapping[Place, Sequence[str]] = {}
    """A mention whose place is here is marked as wrong, and its tooltip lists these errors."""
    differences: Mapping[Place, Sequence[str]] = {}
    """A mention whose place is here is marked as a place where two systems differ."""
    lacking: Sequence[Mention] = ()
    """These mentions of the key are drawn in no chain, to bear the marks that would have no place."""
    roles: Mapping[int, str] = {}
    """A chain that is listed here shows this word in place of its number."""


class _Drawn(NamedTuple):
    """A mention as it is drawn: its chain's number and label, its last position and its opening tag."""

    chain: int
    label: str
    last: float
    opening: Markup


def numbered(entities: Sequence[Entity], like: Mapping[int, Entity] | None = None) -> dict[int, Entity]:
    """Number the chains in text order, with singletons last.

    A chain takes the number of an identical chain in `like`, or else of the one with which it shares most
    mentions, if that is still free. Any other chain gets a number that `like` does not have.
    """
    like = like or {}
    chains = [chain for chain in entities if chain]
    chains.sort(key=lambda chain: (len(chain) == 1, min(mention.span for mention in chain)))

    # A mention may stand in several chains.
    holders = defaultdict(list)
    sizes = {}
    for number, chain in like.items():
        places = set(map(place_of, chain))
        sizes[number] = len(places)
        for place in places:
            holders[place].append(number)
    pairs = []
    for index, chain in enumerate(chains):
        places = set(map(place_of, chain))
        for number, shared in Counter(number for place in places for number in holders[place]).items():
            is_identical = shared == len(places) == sizes[number]
            pairs.append((not is_identical, -shared, index, number))

    numbers: dict[int, int] = {}
    taken: set[int] = set()
    for _, _, index, number in sorted(pairs):
        if index not in numbers and number not in taken:
            numbers[index] = number
            taken.add(number)
    unused = count(max(like, default=0) + 1)
    return {numbers.get(index) or next(unused): chain for index, chain in enumerate(chains)}


def rows_of(text: Text) -> list[range]:
    """Return the word numbers of each row: a sentence, or a piece of an overlong one."""
    return [
        sentence[start : start + LONGEST_ROW]
        for sentence in text.sentences
        for start in range(0, len(sentence), LONGEST_ROW)
    ]


def parts_of(rows: Sequence[range]) -> list[list[range]]:
    """Group the rows into parts of about `WORDS_SHOWN` words."""
    parts: defaultdict[int, list[range]] = defaultdict(list)
    words = 0
    for row in rows:
        parts[words // WORDS_SHOWN].append(row)
        words += len(row)
    return list(parts.values())


def chains_html(
    text: Text,
    columns: Sequence[AnnotatedColumn],
    rows: Sequence[range],
    focus: int = -1,
    pinned: int | None = None,
) -> Markup:
    """Return these rows of the text as a table.

    The row that holds the word `focus` stands out, as do the mentions that start there, and the chain whose
    number is `pinned`.
    """
    coverings = [_covering(column, rows[0].start, rows[-1].stop, focus, pinned) for column in columns]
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
    # Pointing at a mention's own words, and not those of one inside it, lights up its chain with no script.
    hover = [
        f".chains:has(.entity-{number} > .word:hover) .entity-{number} {{ --fill: 55%; }}"
        for number in sorted(shown - {NO_CHAIN})
    ]
    style = tag("style", Markup(" ".join([*_RULES.splitlines(), *hover])))
    table = tag("table", tag("thead", head), tag("tbody", *lines))
    return tag("div", style, table, css="chains" if pinned is None else "chains with-pin", tabindex=0)


def _covering(
    column: AnnotatedColumn, start: int, stop: int, focus: int, pinned: int | None
) -> dict[float, list[_Drawn]]:
    """Return the mentions around each position from `start` to `stop`, outermost first."""
    mentions = []
    for number, chain in [*column.chains.items(), (NO_CHAIN, column.lacking)]:
        label = column.roles.get(number, "" if number == NO_CHAIN else str(number))
        for mention in chain:
            if mention.start <= stop and mention.end >= start - 1:
                positions = _positions(mention)
                is_current = mention.start == focus and pinned in (None, number)
                opening = _opening(column, number, mention, pinned=number == pinned, current=is_current)
                mentions.append((positions, _Drawn(number, label, positions[-1], opening)))

    def outermost_first(mention: tuple[Sequence[float], _Drawn]) -> tuple[float, float]:
        positions, _ = mention
        return positions[0], -positions[-1]

    covering: defaultdict[float, list[_Drawn]] = defaultdict(list)
    for positions, drawn in sorted(mentions, key=outermost_first):
        for position in positions:
            covering[position].append(drawn)
    return covering


def _positions(mention: Mention) -> Sequence[float]:
    """Return the positions to draw. A mention that begins or ends inside a word gets the whole word."""
    return range(mention.start, mention.end + 1) if cuts_word(mention) else mention.positions


def _opening(column: AnnotatedColumn, number: int, mention: Mention, **states: bool) -> Markup:
    """Return a mention's opening tag. Each of the `states` that holds becomes a class."""
    colour = f"chain-{(number - 1) % len(CHAINS)}"
    if number == NO_CHAIN:
        style, about = "lacking", "A span of the key that this system does not have"
    elif number in column.roles:
        style, about = colour, column.roles[number]
    elif (size := len(column.chains[number])) > 1:
        style, about = colour, f"Chain {number}, {size} mentions"
    else:
        style, about = "singleton", "Singleton"
    place = place_of(mention)
    errors, differences = column.errors.get(place, ()), column.differences.get(place, ())
    states |= {"wrong": bool(errors), "differs": bool(differences)}
    classes = ["mention", f"entity-{number}", style, *(state for state, holds in states.items() if holds)]
    tooltip = "; ".join(filter(None, [about, mention.type, *errors, *differences]))
    return Markup('<span class="{}" title="{}">').format(" ".join(classes), tooltip)


def _row(text: Text, row: range, covering: Mapping[float, list[_Drawn]]) -> Iterator[Markup]:
    """Yield a row's words and tags. A mention that crosses another, or has a gap, is closed and reopened."""
    zeros = [place for place in covering if not is_word(place) and row.start - 0.5 < place < row.stop - 0.5]
    still_open: list[_Drawn] = []
    space, previous = "", -1.0
    for position in sorted([*row, *zeros]):
        wanted = covering.get(position, [])
        while still_open and not _continues(still_open, wanted):
            yield _closing(still_open.pop(), previous)
        yield Markup(space)
        for drawn in wanted[len(still_open) :]:
            yield drawn.opening
        word = text.words[int(position)] if is_word(position) else "∅"
        yield Markup('<span class="word">{}</span>').format(word) if wanted else escape(word)
        is_joined = is_word(position) and text.space_after and not text.space_after[int(position)]
        space = "" if is_joined else " "
        still_open, previous = list(wanted), position
    for drawn in reversed(still_open):
        yield _closing(drawn, previous)


def _continues(still_open: Sequence[_Drawn], wanted: Sequence[_Drawn]) -> bool:
    """Return whether the open mentions are also the outermost ones around the next position, in order."""
    if len(still_open) > len(wanted):
        return False
    return all(drawn is other for drawn, other in zip(still_open, wanted, strict=False))


def _closing(drawn: _Drawn, place: float) -> Markup:
    """Return a closing tag, with the chain's label if the mention ends here."""
    if drawn.label and place == drawn.last:
        return Markup("<sub>{}</sub></span>").format(drawn.label)
    return Markup("</span>")


def in_sentence(text: Text, mention: Mention) -> Markup:
    """Return a paragraph with the mention marked, and the nearest words of its sentence on each side."""
    start, end = (min(max(word, 0), len(text.words) - 1) for word in mention.span)
    sentence_first = text.sentences[text.sentence_of(start)].start
    sentence_last = text.sentences[text.sentence_of(end)].stop - 1
    first, last = max(sentence_first, start - CONTEXT_WORDS), min(sentence_last, end + CONTEXT_WORDS)
    before, marked, after = text.quote(first, start - 1), text.quote(start, end), text.quote(end + 1, last)
    if is_bare_zero(mention):
        before, marked = f"{before} {marked}", "∅"
    if first > sentence_first:
        before = f"… {before}"
    if last < sentence_last:
        after = f"{after} …"
    return tag("p", before, " ", tag("mark", marked), " ", after, dir="auto")
