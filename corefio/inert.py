"""Making users' text safe to show, so that no terminal or CI runner takes any of it for an order."""

import re

CONTROLS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # escape sequences and carriage returns, but not tabs or newlines
    r"\u2028\u2029"  # Unicode's own line breaks
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # these reorder the text around them
    r"\ud800-\udfff\ufffe\uffff]"  # UTF-8 or XML has no way to write these
)
# GitHub Actions obeys `::name::` after any blanks at the start of a line, and `##[name]` anywhere in it.
# Azure Pipelines and TeamCity have `##vso[` and `##teamcity[`.
_LINE_COMMAND = re.compile(r"^((?:[^\S\n]|[\xad\u200b-\u200d\u2060\ufeff])*:)(?=:)", re.MULTILINE)
INLINE_COMMAND = re.compile(r"##(?=(?:vso|teamcity)?\[)")


def without_controls(text: str) -> str:
    """Return the text with a space for each control character, so that offsets into it still hold."""
    return CONTROLS.sub(" ", text)


def printable_lines(text: str) -> str:
    """Return the text with its lines and tabs, but with no control character or command to a CI runner."""
    text = without_controls(text.replace("\r\n", "\n"))
    return INLINE_COMMAND.sub("## ", _LINE_COMMAND.sub(r"\1 ", text))


def printable(text: str) -> str:
    """Return the text as `printable_lines` does, but on one line, so that it cannot forge another."""
    return printable_lines(text.replace("\n", " ").replace("\t", " "))
