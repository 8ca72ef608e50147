"""The parts of a report that are running text: sentences, and examples of errors.

Both render as a `Table` does, so that a report is a list of sections. In a terminal they wrap.
"""

import shutil
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from corefio.inert import printable
from harness.findings.error_records import ErrorRecord
from harness.reports.table import Table, TableFormat, markdown_text

WIDTH_WITHOUT_TERMINAL = 110


class Sentences(NamedTuple):
    """A few findings in words, each on a line of its own."""

    sentences: Sequence[str]
    title: str = ""

    def render(self, format: TableFormat = "table") -> str:
        """Return the sentences as text in this format. In LaTeX they are comments."""
        title = [self.title] if self.title else []
        if format == "markdown":
            items = "\n".join(f"- {markdown_text(sentence)}" for sentence in self.sentences)
            return "\n\n".join([*(f"**{markdown_text(line)}**" for line in title), items])
        if format == "latex":
            return "\n".join(f"% {printable(line)}" for line in (*title, *self.sentences))
        return "\n".join(_wrapped(line, "") for line in (*title, *self.sentences))


class Examples(NamedTuple):
    """Errors, each with its place, what is wrong, and the text around it."""

    title: str
    records: Sequence[ErrorRecord]

    def render(self, format: TableFormat = "table") -> str:
        """Return the examples as text in this format."""
        if format == "table":
            lines = [_wrapped(self.title, "")]
            for record in self.records:
                lines.append(_wrapped(f"{_place(record)}: {record['description']}", "  "))
                lines += [_wrapped(detail, "      ") for detail in _details(record)]
            return "\n".join(lines)
        return self.table().render(format)

    def table(self) -> Table:
        """Return the examples as a table, with a row for each line."""
        rows = []
        for record in self.records:
            rows.append([_place(record), record["description"]])
            rows += [["", detail] for detail in _details(record)]
        return Table(["Place", "Example"], rows, self.title)


Section = Table | Sentences | Examples


def render_all(sections: Sequence[Section], format: TableFormat = "table") -> str:
    """Return the sections with a blank line between them."""
    return "\n\n".join(section.render(format) for section in sections)


def _place(record: ErrorRecord) -> str:
    sentence = f", sentence {record['sentence']}" if record["sentence"] else ""
    return f"{record['document']}{sentence}"


def _details(record: ErrorRecord) -> list[str]:
    details = [record["text"]] if record["text"] else []
    if "old" in record:
        old, new = record["old"], record["new"]
        if old["antecedent"] and old["antecedent"] == new["antecedent"]:
            details.append(f"old and new: {new['description']}, but the chain differs further back")
        else:
            details.append(f"old: {old['description']}; new: {new['description']}")
    return details


def _wrapped(text: str, indent: str) -> str:
    width = max(shutil.get_terminal_size((WIDTH_WITHOUT_TERMINAL, 0)).columns, 20)
    lines = textwrap.wrap(
        printable(text), width, initial_indent=indent, subsequent_indent=f"{indent}  ", break_on_hyphens=False
    )
    # A CI runner obeys some lines by how they start, and wrapping makes new starts.
    return "\n".join(map(printable, lines))
