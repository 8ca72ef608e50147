"""One answer as a document, whichever markup it uses."""

import re
from dataclasses import replace

from corefio.document import Document, Mention, Origin, genre_of
from corefio.formats.common.tokenization import SplitText
from corefio.formats.crac import reader as crac
from corefio.formats.marked import Unanswered
from corefio.formats.marked.marks import BrokenMark, has_marks, without_marks
from corefio.problems import SHOWN, InputError

FORMAT = "marked"

_QUOTED = r"""(?:"[^"\n]*+"|'[^'\n]*+')"""
_LIST = re.compile(
    rf"""\[\s*+{_QUOTED}(?:\s*+,\s*+{_QUOTED})++\s*+\]                    # ["Anna", "she"]
    | ^[^\w\n]*+(?:cluster|chain|entity|group)[ _]?\d++[^\w\n:]*+:.*+     # Cluster 1: Anna, she
    | ^[ \t]*+(?:\d++[.):]|[-*])[ \t]++(?:[^,\n]{{1,60}}+,)++[^,.\n]{{1,60}}+$  # 1. Anna, she""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_LIST_SHARE = 0.25  # The rest of such an answer is chat, or the punctuation of JSON.
# A chat template may write the opening tag itself, and a model that runs out of tokens never closes it.
_REASONING = re.compile(
    r"\A.*</(?:think|thinking|reasoning)>|\A\s*+<(?:think|thinking|reasoning)>.*", re.DOTALL | re.IGNORECASE
)


def document_of(answer: object, id: str, origin: Origin) -> Document:
    """Return the answer's words and chains. Marks that make no mention are listed as its `faults`.

    Raises:
        InputError: If the answer is not a text, or only lists strings.
    """
    blank = Document(id=id, genre=genre_of(id), origin=origin._replace(format=FORMAT))
    if answer is None:
        return Unanswered(id=id, origin=blank.origin)
    if isinstance(answer, str):
        answer = _without_bold(without_reasoning(answer))
    if isinstance(answer, list) or (isinstance(answer, str) and only_lists_strings(answer)):
        raise blank.error(
            'the answer only lists strings, which does not say which "she" or "it" of the text is meant',
            "ask the model to copy the text and mark each mention in it, as in [Anna]_1; "
            "or make this answer null, so that it counts as unanswered",
        )
    if not isinstance(answer, str):
        raise blank.error("the answer is not a text", "give the model's text as a string, or null for none")
    if crac.has_marks(answer):
        return crac.answer_of(answer, id, origin)
    return _from_marks(answer, blank)


def without_reasoning(answer: str) -> str:
    """Return what follows the model's block of reasoning, whose drafts are no part of its answer."""
    reasoning = _REASONING.match(answer)
    return answer[reasoning.end() :] if reasoning else answer


def _without_bold(answer: str) -> str:
    """Take out Markdown's bold if it is on most brackets, as in `**[Anna]_1**`. Else it is the text's own."""
    bold_brackets = answer.count("**[") + answer.count("[**")
    is_on_marks = bold_brackets > 1 and 2 * bold_brackets > answer.count("[")
    return answer.replace("**", "") if is_on_marks else answer


def only_lists_strings(answer: str) -> bool:
    """Return whether the answer lists the words of each chain, instead of marking them in the text."""
    if has_marks(answer) or crac.has_marks(answer):
        return False
    return sum(map(len, _LIST.findall(answer))) > _LIST_SHARE * len(answer)


def _from_marks(answer: str, blank: Document) -> Document:
    unmarked = without_marks(answer)
    text = SplitText("".join(unmarked.pieces), (span[:2] for span in unmarked.spans))
    faults = [_fault(answer, mark, blank) for mark in sorted(unmarked.broken)]
    entities: dict[str, list[Mention]] = {}
    for start, end, label in sorted(unmarked.spans):
        if words := text.span(start, end):
            entities.setdefault(label, []).append(Mention(*words))
        else:
            faults.append(blank.error(f"a mention of {label[:SHOWN]} has no words", "remove its marks"))
    chains = tuple(map(tuple, entities.values()))
    return replace(blank, entities=chains, faults=tuple(faults), **text.fields())


def _fault(answer: str, mark: BrokenMark, document: Document) -> InputError:
    shown = answer[mark.offset : mark.offset + SHOWN]
    return document.error(f"the mark at {shown!r} {mark.cause}", "complete or remove it")
