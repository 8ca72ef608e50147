"""What the readers of stand-off formats share.

A stand-off file holds only annotations, which point by offsets into a text. That text is in its companion: a
file beside it with the same stem, as `emma.txt` is to `emma.ann`.
"""

from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from corefio.files.source import Source, as_unicode, spellings, without_gz


def companion(source: Source, suffix: str) -> Source:
    """Return the file beside `source` that has the same stem and this suffix, or raise an InputError."""
    if found := optional_companion(source, suffix):
        return found
    fix = f"give the path of a file that has its {suffix} beside it"
    raise source.error(f"its text, {source.stem}{suffix}, is missing", fix)


def optional_companion(source: Source, suffix: str) -> Source | None:
    """Return the file beside `source` that has the same stem and this suffix, if there is one."""
    stem = Path(without_gz(source.path.name)).stem  # as the file system spells it
    for spelling in spellings(suffix):
        if (path := source.path.with_name(stem + spelling)).is_file():
            return replace(source, path=path, name=str(Path(source.name).with_name(as_unicode(path.name))))
    return None


def check_quote(source: Source, quoted: str, found: str, line: int) -> None:
    """Report a mention whose own copy of its text, `quoted`, is not what was `found` at its offsets."""
    if quoted and quoted != found and _letters(quoted) != _letters(found):
        cause = f"this mention reads {quoted[:60]!r}, but the text at its offsets is {found[:60]!r}"
        source.fault(cause, "use the text file that was annotated, with its spacing and line ends", line)


def is_offset(text: str) -> bool:
    """Return whether the text is a whole number that is small enough to be a place in a file."""
    return text.isdecimal() and len(text) < 10


def _letters(text: str) -> str:
    return normalize("NFC", "".join(text.split()))
