"""The file that holds the text of a stand-off annotation file, and the check that the two agree."""

from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from corefio.files.source import Source, as_unicode


def companion(source: Source, suffix: str) -> Source:
    """The file beside `source` with the same stem and this suffix."""
    stem = Path(source.path.name.removesuffix(".gz")).stem  # as the file system spells it
    name = stem + suffix
    for spelling in (name, f"{name}.gz", stem + suffix.upper()):
        if (path := source.path.with_name(spelling)).is_file():
            return replace(source, path=path, name=str(Path(source.name).with_name(as_unicode(spelling))))
    raise source.error(
        f"its text, {name}, is missing", f"give the path of a file that has its {suffix} beside it"
    )


def check_quote(source: Source, quoted: str, found: str, line: int) -> None:
    """Offsets that have slipped show as a difference from the mention's own copy of its text."""
    if quoted and quoted != found and _letters(quoted) != _letters(found):
        cause = f"this mention reads {quoted[:60]!r}, but the text at its offsets is {found[:60]!r}"
        source.fault(cause, "use the text file that was annotated, with its spacing and line ends", line)


def offsets(cells: list[str]) -> list[int] | None:
    """The cells as numbers, if they all are."""
    return list(map(int, cells)) if all(cell.isdecimal() and len(cell) < 10 for cell in cells) else None


def _letters(text: str) -> str:
    return normalize("NFC", "".join(text.split()))
