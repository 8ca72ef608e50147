"""Taking the marks out of an answer, which leaves its text and the characters that each mention covers.

There are two families of markup. Brackets carry the entity's label at the end:

    [Anna]_1        [Anna](#cluster_1)        [she]_Anna

Tags carry it in an attribute, in their name, or after a bar:

    <m id="1">Anna</m>        <e1>Anna</e1>        <m> Anna | 1 </m>

Marks nest. A bracket or tag that has no label belongs to the text, and stays in it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from corefio.align.spelling import without_xml_escapes

_LABEL = r"[A-Za-z_]{0,20}\d{1,9}"
# Each alternative has one group, which is the label. Markdown may put a backslash before an underscore.
_SURE_LABEL = rf"""\\?_\{{(\w+)\}} | \\?_({_LABEL}) | <sub>(\w+)</sub>
    | [ ]?\((\#[\w-]+|cluster[_-]?\d+)\)"""
# A text can have these of its own, as in `a[i]_max` or `[sic](2)`.
_DOUBTFUL_LABEL = r"\\?_([A-Za-z][A-Za-z0-9_]*+|[^\W_]\w*+) | \((\d{1,9})\) | (\d{1,9})"
_SURE_CLOSING = re.compile(rf"\](?:{_SURE_LABEL})", re.VERBOSE)
_ANY_CLOSING = re.compile(rf"\](?:{_SURE_LABEL} | {_DOUBTFUL_LABEL})", re.VERBOSE)
_TAG = re.compile(r"<(?P<closes>/?)(?P<name>\w[\w:-]{0,30}+)(?P<attributes>[\s=][^<>]{0,200}+)?>")
_ATTRIBUTE = re.compile(r"""([\w:-]++)\s*+=\s*+(?:["“”]([^"“”]*+)["“”]|'([^']*+)'|([^\s"']++))""")
_BARE_LABEL = re.compile(rf"""[\s=]+["']?({_LABEL})["']?\s*""")
_NUMBERED_NAME = re.compile(rf"(?!h[1-6]$){_LABEL}")  # HTML's headings are no marks.
_BAR_LABEL = re.compile(r"\|\s*(\w+)\s*$")
_BAR_LABELLED_TAG = re.compile(r"\|\s*+\d++\s*+</([A-Za-z]\w*+)>")
# If a tag has several attributes, `id` may number the mention, so the names for an entity come first.
_LABEL_NAMES = re.compile(r"cluster|chain|entity|coref|group|eid|cid"), re.compile(r"ref"), re.compile(r"id$")
_NO_LABEL = re.compile(r"type|href")
_LABEL_SPACE = 40  # A label and its bar are looked for in this many characters before a closing tag.


class MarkedSpan(NamedTuple):
    """A mention's characters in the text without marks, with an exclusive end, and its entity's label."""

    start: int
    end: int
    label: str


class BrokenMark(NamedTuple):
    """A mark that makes no mention, with its offset in the answer and what is wrong with it."""

    offset: int
    cause: str


@dataclass
class Unmarked:
    """An answer from which the marks have been taken."""

    pieces: list[str] = field(default_factory=list)
    length: int = 0
    spans: list[MarkedSpan] = field(default_factory=list)
    broken: list[BrokenMark] = field(default_factory=list)

    def add_text(self, piece: str) -> None:
        self.pieces.append(piece)
        self.length += len(piece)


def has_marks(answer: str) -> bool:
    """Return whether the answer has a bracket or a tag with a label."""
    return bool(_SURE_CLOSING.search(answer) or _mark_names(answer) or _repeats_label(answer))


def _repeats_label(answer: str) -> bool:
    """Return whether two brackets have one label, which shows that labels of any style make chains."""
    labels = _ANY_CLOSING.findall(answer)
    return len(set(labels)) < len(labels)


def without_marks(answer: str) -> Unmarked:
    """Take out the marks of the family that the answer uses most."""
    names = _mark_names(answer)
    tags = [tag for tag in _TAG.finditer(answer) if tag["name"].lower() in names]
    sure = len(_SURE_CLOSING.findall(answer))
    if len(tags) > sure:
        return _without_tags(answer, tags)
    are_most_doubtful = len(_ANY_CLOSING.findall(answer)) > 2 * sure and _repeats_label(answer)
    return _without_brackets(answer, _ANY_CLOSING if are_most_doubtful else _SURE_CLOSING)


def _without_brackets(answer: str, closing_mark: re.Pattern[str]) -> Unmarked:
    unmarked = Unmarked()
    marks = []
    for opening, closing in _bracket_pairs(answer, closing_mark):
        if opening is None:
            unmarked.broken.append(BrokenMark(closing.start(), "closes a mention that never opened"))
        else:
            marks.append(opening)
        marks.append(closing)
    starts, done = [], 0
    closes_nothing = {mark.offset for mark in unmarked.broken}
    for mark in sorted(marks, key=re.Match.start):
        unmarked.add_text(answer[done : mark.start()])
        done = mark.end()
        if mark.lastindex is None:
            starts.append(unmarked.length)
        elif mark.start() not in closes_nothing:
            unmarked.spans.append(MarkedSpan(starts.pop(), unmarked.length, mark[mark.lastindex]))
    unmarked.add_text(answer[done:])
    return unmarked


def _bracket_pairs(
    answer: str, closing_mark: re.Pattern[str]
) -> Iterator[tuple[re.Match[str] | None, re.Match[str]]]:
    """Yield each closing bracket that has a label, after the bracket that it closes, if there is one.

    In a tokenised text, the text's own brackets stand apart from the words, while marks touch them. That
    tells the two apart in a mention that holds only one of a pair, such as `[the note [ 3]_1 ]`.
    """
    opened: list[re.Match[str]] = []
    touching: list[int] = []  # These are the places in `opened` of the brackets that touch a word.
    for bracket in re.finditer(rf"\[ | {closing_mark.pattern} | \]", answer, re.VERBOSE):
        if bracket[0] == "[":
            if not answer[bracket.end() : bracket.end() + 1].isspace():
                touching.append(len(opened))
            opened.append(bracket)
            continue
        stands_apart = answer[bracket.start() - 1 : bracket.start()].isspace()
        place = len(opened) - 1
        last_touches = bool(touching) and touching[-1] == place
        if bracket.lastindex is None:
            is_first_word = bool(opened) and opened[-1].end() == bracket.start()
            starts_mention = is_first_word and answer.startswith((" ", "]"), bracket.end())
            if last_touches and (stands_apart or starts_mention):
                continue
        elif not opened:
            yield None, bracket
        else:
            if touching and not stands_apart:
                place = touching[-1]
            is_empty = opened[place].end() == bracket.start()
            if is_empty and place > 0:
                place -= 1  # The mention's last word is itself a bracket.
            yield opened[place], bracket
        del opened[max(place, 0) :]
        while touching and touching[-1] >= place:
            touching.pop()


def _mark_names(answer: str) -> set[str]:
    """Return the names of the tags that mark mentions in this answer, which are those seen with a label."""
    distinct_tags = set(_TAG.findall(answer))
    names = {name for closes, name, attributes in distinct_tags if not closes and _label(name, attributes)}
    return {name.lower() for name in names.union(_BAR_LABELLED_TAG.findall(answer))}


def _attributes(written: str) -> dict[str, str]:
    return {name.lower(): "".join(values).strip() for name, *values in _ATTRIBUTE.findall(written)}


def _label(name: str, written_attributes: str) -> str | None:
    """Return the label of the entity that an opening tag names, if it names one."""
    attributes = _attributes(written_attributes)
    values = [
        value
        for pattern in _LABEL_NAMES
        for key, value in attributes.items()
        if value and pattern.search(key) and not _NO_LABEL.search(key)
    ]
    if values:
        # In `entity="person" id="1"`, the number is the label.
        return next((value for value in values if value[-1].isdigit()), values[0])
    numbers = [value for value in attributes.values() if re.fullmatch(_LABEL, value)]
    if len(numbers) == len(attributes) == 1:
        return numbers[0]
    if bare := _BARE_LABEL.fullmatch(written_attributes):
        return bare[1]
    return name.lower() if _NUMBERED_NAME.fullmatch(name.lower()) else None


class _OpenTag(NamedTuple):
    offset: int
    start: int
    label: str | None


def _without_tags(answer: str, tags: list[re.Match[str]]) -> Unmarked:
    unmarked = Unmarked()
    opened: dict[str, list[_OpenTag]] = {}
    labels: dict[tuple[str, str], str | None] = {}
    links: dict[str, str] = {}
    done = 0
    for tag in tags:
        text = without_xml_escapes(answer[done : tag.start()])
        done = tag.end()
        stack = opened.setdefault(tag["name"].lower(), [])
        if not tag["closes"]:
            unmarked.add_text(text)
            written = tag["name"], tag["attributes"] or ""
            if written not in labels:
                labels[written] = _label(*written)
                links |= _link(written[1])
            stack.append(_OpenTag(tag.start(), unmarked.length, labels[written]))
            continue
        label = stack[-1].label if stack else None
        if label is None and (bar := _BAR_LABEL.search(text, max(len(text) - _LABEL_SPACE, 0))):
            text, label = text[: bar.start()], bar[1]
        unmarked.add_text(text)
        if not stack:
            unmarked.broken.append(BrokenMark(tag.start(), "closes a mention that never opened"))
        elif label is None:
            unmarked.broken.append(BrokenMark(stack.pop().offset, "opens a mention that names no entity"))
        else:
            unmarked.spans.append(MarkedSpan(stack.pop().start, unmarked.length, label))
    unmarked.add_text(without_xml_escapes(answer[done:]))
    for stack in opened.values():
        unmarked.broken += [BrokenMark(tag.offset, "opens a mention that never closes") for tag in stack]
    if links:
        unmarked.spans = _linked(unmarked.spans, links)
    return unmarked


def _link(written_attributes: str) -> dict[str, str]:
    """Return the link of a tag such as `<m id="2" ref="1">`, which numbers itself and points to another."""
    attributes = _attributes(written_attributes)
    return {attributes["id"]: attributes["ref"]} if attributes.keys() >= {"id", "ref"} else {}


def _linked(spans: list[MarkedSpan], links: dict[str, str]) -> list[MarkedSpan]:
    """Return the spans with the label of the first mention that their links lead back to."""
    firsts: dict[str, str] = {}
    for own, earlier in links.items():
        firsts[own] = firsts.get(earlier, earlier)
    return [span._replace(label=firsts.get(span.label, span.label)) for span in spans]
