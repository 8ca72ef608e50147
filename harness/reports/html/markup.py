"""The small pieces of HTML that pages are made of: tables, headings, notices and figures.

Each function returns `Markup`, a string that is known to be safe HTML. Any plain string that goes in is
escaped. The CSS classes are defined in style.css.
"""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import Literal

from markupsafe import Markup, escape

from corefio.inert import without_controls
from harness.reports.charts.colours import CHAINS, Colours
from harness.reports.html.terms import explained, meaning_of
from harness.reports.names import WIDTH
from harness.reports.table import Cell, FigureText, PaperFigure, Table

Tone = Literal["info", "warning", "error", "good"]


def tag(name: str, *content: object, css: str = "", **attributes: object) -> Markup:
    """Return an element of the class `css`. Content and attributes are escaped, unless they are Markup."""
    given = {"class": css, **attributes}
    written = [Markup(' {}="{}"').format(key, value) for key, value in given.items() if value != ""]
    inside = Markup().join(map(escape, content))
    element = Markup("<{0}{1}>{2}</{0}>").format(name, Markup().join(written), inside)
    return Markup(without_controls(element))


def stylesheet(*more: str) -> Markup:
    """Return a style element with the project's rules, the chains' colours and any `more` rules."""
    chains = (f".chain-{place} {{ --chain: {colour}; }}" for place, colour in enumerate(CHAINS))
    rules = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    return tag("style", Markup("\n".join([rules, *chains, *more])))


def table_html(table: Table, colours: Colours | None = None) -> Markup:
    """Return the table with its figures aligned right, and a tooltip on each term of the glossary.

    A first cell that names a system gets its colour.
    """
    terms = table_terms(table)
    header, *rows = table.texts
    classes = ["number" if _holds_figures(column) else "" for column in table.columns]

    def content(text: str, value: Cell) -> str:
        if isinstance(value, PaperFigure) and value.is_best:
            return tag("b", text)
        return term(text) if text in terms else text

    def line(cell: str, texts: list[str], values: Sequence[Cell]) -> Markup:
        first, *others = map(content, texts, values)
        if colours and texts[0] in colours:
            first = tag("span", css="swatch", style=f"background: {colours[texts[0]]}") + first
        styles = ["long", *classes[1:]] if len(texts[0]) > WIDTH else classes
        cells = (tag(cell, text, css=css) for text, css in zip([first, *others], styles, strict=True))
        return tag("tr", *cells)

    lines = (line("td", texts, values) for texts, values in zip(rows, table.rows, strict=True))
    body = tag("table", tag("thead", line("th", header, header)), tag("tbody", *lines))
    above = note(table.settings) if table.settings else Markup()
    caption = note(table.caption) if table.caption else Markup()
    below = signature(table.note) if table.note else Markup()
    return above + tag("div", body, css="results", tabindex=0) + caption + below


def table_terms(table: Table) -> list[str]:
    """Return the headings and the rows' names that the glossary explains. A document's name is no term."""
    names = [] if "Document" in table.header else [row[0] for row in table.texts[1:]]
    return [text for text in [*table.header, *names] if meaning_of(text)]


def term(text: str) -> Markup:
    """Return a term with its meaning as a tooltip."""
    return tag("abbr", text, title=meaning_of(text))


def definitions(terms: Iterable[str]) -> Markup:
    """Return a line of help for each of these terms that the glossary has."""
    lines = [
        tag("div", tag("dt", name), tag("dd", meaning.removeprefix(f"{name}: ")))
        for name, meaning in explained(terms).items()
    ]
    return tag("dl", *lines, css="terms")


def _holds_figures(column: Iterable[Cell]) -> bool:
    return any(isinstance(cell, FigureText) or not isinstance(cell, str) for cell in column)


def signature(text: str) -> Markup:
    """Return the line that says how scores were made, in the style of small print."""
    return tag("p", text, css="signature")


def heading(title: str, remark: str = "") -> Markup:
    """Return a section's heading, with the remark as a note below it."""
    return tag("h2", title, css="heading") + (note(remark) if remark else "")


def note(text: str) -> Markup:
    """Return a paragraph in the muted style of an explanation."""
    return tag("p", text, css="note")


def notice(text: str, tone: Tone = "info") -> Markup:
    """Return a box whose colour shows its tone. A screen reader announces an error at once."""
    return tag("div", text, css=f"notice {tone}", role="alert" if tone == "error" else "status")


def answer(sentence: str, detail: str = "", tone: Tone = "info") -> Markup:
    """Return the answer to a page's question in large type, with any detail in smaller type below it."""
    lines = [
        *(tag("b", line) for line in sentence.split("\n")),
        *(tag("p", line) for line in detail.splitlines()),
    ]
    return tag("div", *lines, css="answer" if tone == "info" else f"answer {tone}", role="status")


def cards(items: Iterable[tuple[str, str, str]]) -> Markup:
    """Return a row of boxes for headline figures. Each item is a label, a value and a remark."""
    boxes = (
        tag("div", tag("small", label), tag("b", value), tag("small", more)) for label, value, more in items
    )
    return tag("div", *boxes, css="cards")


def facts(items: Mapping[str, object]) -> Markup:
    """Return a line of names with their values, leaving out those whose value is empty."""
    shown = (tag("div", tag("dt", name), tag("dd", value)) for name, value in items.items() if value)
    return tag("dl", *shown, css="facts")
