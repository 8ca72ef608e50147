"""Reading spans that count spaCy's English tokens of a text, where the file does not list those tokens.

Maverick's `evaluate.py` writes such a file when it is given raw text. One token counted otherwise would shift
every later span, so only plain prose is split here, and a text with anything else is refused.
"""

import re

from corefio.document import Document
from corefio.formats.json.records import Record
from corefio.formats.json.spans import Spans, in_tokens

# One space parts two tokens, and any further white space is a token itself.
_CHUNK = re.compile(r"(\S+) ?|(\s+)")
_PLAIN = re.compile(
    r"""(?P<before>[(\["“$]*)
        (?P<word>(?:Mrs?|Ms|Dr|Prof|St)\. | [^\W\d_]+?(?:-[^\W\d_]+?)* | \d+(?:[.,]\d+)* | )
        (?P<clitic>n['’]t | ['’](?:s|re|ve|ll|d|m) | )
        (?P<after>[)\]"”]*[.,;:!?]?[)\]"”]*,?)""",
    re.VERBOSE,
)
_FALSE_FRIENDS = re.compile(r"8\)|\):|\(o:|\.\.")  # spaCy takes these for smileys and an ellipsis.
_LONGEST_WORD = 80
_AUXILIARY = r"(?:ai|are|ca|could|did|does|do|had|has|have|is|might|must|need|sha|should|was|were|wo|would)"
_PRONOUN = r"(?:i|you|he|she|it|we|they|who|what|when|where|why|how|that|there|these|those|this)"
_CONTRACTION = re.compile(
    rf"{_AUXILIARY}n['’]t|(?:could|might|must|should|would)['’]ve|i['’]m|(?:you|we|they)['’](?:re|ve)"
    rf"|i['’]ve|{_PRONOUN}['’](?:ll|d)|.+['’]s",
    re.IGNORECASE,
)
# spaCy has rules of its own for contractions that lack an apostrophe, and for abbreviations.
_RUN_TOGETHER = re.compile(
    rf"(?!(?:is|its|ill|here|hell|well|were|shell|shed|whom)$){_PRONOUN}(?:m|ma|s|d|ll|re|ve|dve|llve)"
    rf"|(?:{_AUXILIARY}|may|ought|dare)(?:nt|ve|ntve)|cannot|gonna|gotta|yall|notve|ntve",
    re.IGNORECASE,
)
_ABBREVIATIONS = re.compile(
    r"Adm|Bros|Co|Corp|Gen|Gov|Inc|Jr|Ltd|Md|Messrs|Mo|Mt|Rep|Rev|Sen|co|vs|.|.*[A-Z]"
    r"|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec|Ak|Ala|Ariz|Ark|Calif|Colo|Conn|Del|Fla|Ga|I[ad]|Ill|Ind"
    r"|Kans?|Ky|La|Mass|Mich|Minn|Miss|Mont|Nebr?|Nev|Okla|Ore|Pa|Tenn|Va|Wash|Wis"
)


def in_spacy_tokens(record: Record, spans: Spans) -> Document:
    """Read spans that count the tokens into which spaCy splits the record's text."""
    tokens: list[str] = []
    for chunk, space in _CHUNK.findall(record.get(spans.text, str)):
        split = [space] if space else split_plainly(chunk)
        if split is None:
            raise record.error(
                f"the spans count spaCy's tokens, which are not given, and {chunk[:40]!r} may be one or more",
                "add to each document \"tokens\": [token.text for token in spacy.blank('en')(text)]",
            )
        tokens.extend(split)
    return in_tokens(record.with_fields(record.fields | {spans.text: tokens}), spans)


def split_plainly(chunk: str) -> list[str] | None:
    """Return spaCy's tokens for characters that have no white space among them, or None if in doubt.

    >>> split_plainly("(didn't),"), split_plainly("Inc.")
    (['(', 'did', "n't", ')', ','], None)
    """
    if len(chunk) == 1 or chunk in ("--", "...", "U.S."):
        return [chunk]
    found = _PLAIN.fullmatch(chunk) if len(chunk) <= _LONGEST_WORD else None
    if found is None or _FALSE_FRIENDS.search(chunk):
        return None
    before, word, clitic, after = found.groups()
    parts = re.split("(-)", word)
    if not word:
        return None
    if clitic and not _CONTRACTION.fullmatch(word + clitic):
        return None
    if not clitic and any(map(_RUN_TOGETHER.fullmatch, parts)):
        return None
    if not clitic and after.startswith(".") and _ABBREVIATIONS.fullmatch(parts[-1]) and not word.isdigit():
        return None
    return list(filter(None, [*before, *parts, clitic, *after]))
