"""The page that `harness report --html` writes, with a run's main charts and tables.

It is made of the dashboard's panels, each a table with its charts. The charts are drawn as SVG beforehand, so
the page needs no script and no network.
"""

from collections.abc import Iterator
from typing import Any

import vl_convert
from markupsafe import Markup

from corefio import InputError
from corefio.inert import printable
from harness.findings.error_summaries import analysis_summary
from harness.reports.caveats import caveats, scoring_warnings
from harness.reports.charts.colours import INK, Colours
from harness.reports.charts.scores import Chart
from harness.reports.descriptions import pairwise_systems
from harness.reports.html import markup
from harness.reports.html.markup import tag
from harness.reports.panels import decoders, errors, overview, pronouns
from harness.reports.panels.panel import Answer, Panel
from harness.reports.panels.selection import OpenRun, Selection
from harness.runs.run import Run
from harness.runs.store import Store

CHARTS_WIDTH, LABELS_WIDTH, WIDEST_PLOT = 1100, 130, 620
"""In pixels. A wider plot would be shrunk in a narrow window, until its text could not be read."""
_LINE = "rgba(128, 128, 128, 0.25)"
_TEXT = {
    "labelColor": INK,
    "titleColor": INK,
    "labelFontSize": 12,
    "titleFontSize": 12,
    "titleFontWeight": 400,
}
_THEME = {
    "background": "transparent",
    "padding": 14,  # A browser's font may be wider than the one that the converter measures.
    "view": {"stroke": None},
    "title": {"color": INK, "anchor": "start"},
    "axis": _TEXT | {"gridColor": _LINE, "domainColor": _LINE, "tickColor": _LINE},
    "legend": _TEXT,
}
_PAGE = Markup("""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
{style}
</head>
<body>
<h1 class="title">{title}</h1>
{body}
</body>
</html>
""")
_LAYOUT = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1.5rem; }
section, .notice { margin: 1.5rem 0 0.8rem; }
.question { margin: 2.5rem 0 0.8rem; font-size: 1.6rem; }
.results { max-height: none; margin-top: 0.8rem; }
.charts { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 0.8rem; }
.charts svg { max-width: 100%; height: auto; overflow: visible; }
"""


def render(run: Run, store: Store) -> str:
    """Return the page, which has figures but no corpus text. Errors are analysed if the run is stored."""
    selection = Selection(OpenRun(run, store))
    body = [markup.facts(selection.facts), markup.signature(run.signature)]
    if warnings := [*caveats(run, run.documents), *scoring_warnings(run)]:
        body.append(markup.notice("\n".join(warnings), "warning"))
    if run.systems:
        body += _parts(selection)
    title = printable(f"Coreference results: {run.label or run.id}")
    return str(_PAGE.format(title=title, style=markup.stylesheet(_LAYOUT), body=Markup("\n").join(body)))


def _parts(selection: Selection) -> Iterator[Markup]:
    """Yield each question with its answer and its panels, and then the meanings of the terms in them."""
    terms = [*selection.run.systems, f"{selection.run.settings.mentions} mentions", "protocol"]
    for question, answer, panels in _questions(selection):
        yield tag("h2", question, css="question")
        if answer.warnings:
            yield markup.notice("\n".join(answer.warnings), "warning")
        yield markup.answer(answer.sentence, "\n".join(answer.details))
        for panel in panels:
            yield _section(panel, selection.opened.colours)
            terms += [*panel.terms, *markup.table_terms(panel.table)]
    yield tag("h2", "Terms", css="question")
    yield markup.definitions(sorted(terms, key=str.casefold))


def _questions(selection: Selection) -> Iterator[tuple[str, Answer, list[Panel]]]:
    metric = overview.ranking_metrics(selection)[0]
    yield "Which system is best?", overview.answer(selection, metric), overview.panels(selection, metric)
    if systems := selection.opened.systems_with("pronouns"):
        scope = pronouns.SCOPES["Same sentence"]
        found = (pronouns.pronoun_panel(selection, systems, scope, "f1", name) for name in pronouns.GROUPINGS)
        panels = [panel for panel in found if panel]
        yield "Which is best on each type of pronoun?", pronouns.answer(selection, systems, "f1"), panels
    if pairwise_systems(selection.run):
        yield "Which decoder wins under each learner?", decoders.answer(selection), decoders.panels(selection)
    question, system = "Where does the best system lose its points?", selection.opened.ranked[0]
    try:
        panels = list(_error_panels(selection, system))
    except InputError as error:
        yield question, Answer(f"Errors are not analysed: {error.cause}."), []
    else:
        first, *others = analysis_summary(selection.opened.analysis(system, selection.documents))
        yield question, Answer(f"{system}: {first}", others), panels


def _error_panels(selection: Selection, system: str) -> Iterator[Panel]:
    """Yield the classes of error and the missed and wrong links of a system."""
    if not selection.opened.scores(system).pronouns_only:
        classes, _ = errors.class_panel(selection, system)
        yield classes._replace(title=f"{classes.title}: {system}")
    links, _ = errors.link_panel(selection, system, "kind")
    yield links._replace(title=f"{links.title}: {system}")


def _section(panel: Panel, colours: Colours) -> Markup:
    width = min(CHARTS_WIDTH // max(len(panel.charts), 1) - LABELS_WIDTH, WIDEST_PLOT)
    charts = (_svg(chart, width) for chart in panel.charts)
    table = markup.table_html(panel.table._replace(note=""), colours)
    if panel.folded:
        table = tag("details", tag("summary", "Table"), table)
    return tag(
        "section",
        markup.heading(panel.title, panel.note),
        tag("div", *charts, css="charts"),
        table,
    )


def _svg(chart: Chart, width: int) -> Markup:
    """Return the chart as SVG. That is safe markup, since Vega escapes the text that it draws."""
    specification = chart.properties(width=width).to_dict() | {"config": _THEME}
    return Markup(vl_convert.vegalite_to_svg(_drawable(specification), allowed_base_urls=[]))


def _drawable(part: Any) -> Any:
    """Return a specification with printable strings. A control character makes the converter abort Python."""
    if isinstance(part, dict):
        return {name: _drawable(value) for name, value in part.items()}
    if isinstance(part, list):
        return list(map(_drawable, part))
    return printable(part) if isinstance(part, str) else part
