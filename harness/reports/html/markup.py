"""Tables, notices and figures as HTML."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Literal

from markupsafe import Markup, escape

from corefio.inert import without_controls
from harness.reports.charts.colours import CHAINS, Colours
from harness.reports.table import UNDEFINED, Table

Tone = Literal["info", "warning", "error", "good"]

_FIGURE = re.compile(rf"<?-?\d+(\.\d+)?|\[[-\d.]+, [-\d.]+\]|{UNDEFINED}|")
"""A number, a p-value or an interval as a table shows it, or an empty cell."""


def tag(name: str, *content: object, css: str = "", **attributes: object) -> Markup:
    """An element. Its content and attributes are escaped, unless they are Markup already."""
    given = {"class": css, **attributes}
    pairs = Markup().join(Markup(' {}="{}"').format(*pair) for pair in given.items() if pair[1] != "")
    element = Markup("<{0}{1}>{2}</{0}>").format(name, pairs, Markup().join(map(escape, content)))
    return Markup(without_controls(element))


def stylesheet(*more: str) -> Markup:
    chains = (f".chain-{place} {{ --chain: {colour}; }}" for place, colour in enumerate(CHAINS))
    rules = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    return tag("style", Markup("\n".join([rules, *chains, *more])))


def table_html(table: Table, colours: Colours | None = None) -> Markup:
    """Columns of figures are set right. A first cell that names a system gets that system's colour."""
    header, *rows = table.texts
    columns = ([row[place] for row in rows] for place in range(len(header)))
    classes = ["number" if any(texts) and all(map(_FIGURE.fullmatch, texts)) else "" for texts in columns]

    def line(cell: str, texts: list[str]) -> Markup:
        colour = (colours or {}).get(texts[0])
        swatch = tag("span", css="swatch", style=f"background: {colour}") if colour else Markup()
        shown = [swatch + texts[0], *texts[1:]]
        return tag("tr", *(tag(cell, text, css=css) for text, css in zip(shown, classes, strict=True)))

    body = tag("table", tag("thead", line("th", header)), tag("tbody", *(line("td", row) for row in rows)))
    above = note(table.settings) if table.settings else Markup()
    return above + tag("div", body, css="results", tabindex=0) + (signature(table.note) if table.note else "")


def signature(text: str) -> Markup:
    return tag("p", text, css="signature")


def heading(title: str, remark: str = "") -> Markup:
    return tag("h2", title, css="heading") + (note(remark) if remark else "")


def note(text: str) -> Markup:
    return tag("p", text, css="note")


def notice(text: str, tone: Tone = "info") -> Markup:
    return tag("div", text, css=f"notice {tone}", role="alert" if tone == "error" else "status")


def cards(items: Iterable[tuple[str, str, str]]) -> Markup:
    """Headline figures, each a label, a value and a remark."""
    boxes = (
        tag("div", tag("small", label), tag("b", value), tag("small", more)) for label, value, more in items
    )
    return tag("div", *boxes, css="cards")


def facts(items: Mapping[str, object]) -> Markup:
    shown = (tag("div", tag("dt", name), tag("dd", value)) for name, value in items.items() if value)
    return tag("dl", *shown, css="facts")
