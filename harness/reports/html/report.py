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
from harness.reports.charts.colours import INK, Colours
from harness.reports.charts.scores import Chart
from harness.reports.descriptions import pairwise_systems
from harness.reports.html import markup
from harness.reports.html.markup import tag
from harness.reports.panels import decoders, errors, overview, pronouns
from harness.reports.panels.panel import Panel
from harness.reports.panels.selection import OpenRun, Selection
from harness.reports.runs import footnotes
from harness.runs.run import Run
from harness.runs.store import Store

CHARTS_WIDTH, LABELS_WIDTH = 1100, 130
LONGEST_OPEN_TABLE = 20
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
section, .notice { margin-top: 1.5rem; }
.results { max-height: none; margin-top: 0.8rem; }
.charts { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 0.8rem; }
.charts svg { max-width: 100%; height: auto; }
"""


def render(run: Run, store: Store) -> str:
    """Return the page, which has figures but no corpus text. Errors are analysed if the run is stored."""
    selection = Selection(OpenRun(run, store))
    body = [markup.facts(selection.facts), markup.signature(run.signature)]
    body += [markup.notice(f"{name} crashed: {error}", "warning") for name, error in run.failures.items()]
    body += map(markup.notice, footnotes(run))
    colours = selection.opened.colours
    if run.systems:
        body += [_section(panel, colours) for panel in _score_panels(selection) if panel]
        try:
            body += [_section(panel, colours) for panel in _error_panels(selection)]
        except InputError as error:
            body.append(markup.notice(f"Errors are not analysed: {error.cause}."))
    title = printable(f"Coreference results: {run.label or run.id}")
    return str(_PAGE.format(title=title, style=markup.stylesheet(_LAYOUT), body=Markup("\n").join(body)))


def _score_panels(selection: Selection) -> Iterator[Panel | None]:
    metrics = overview.ranking_metrics(selection)
    yield overview.leaderboard_panel(selection, metrics[0])
    yield overview.metrics_panel(selection, metrics[0])
    if systems := selection.opened.systems_with("pronouns"):
        yield from pronouns.pronoun_panels(selection, systems, "Same sentence", "f1")
    if pairwise_systems(selection.run):
        yield decoders.decoder_panel(selection)
        yield decoders.ratio_panel(selection)
        yield decoders.exact_panel(selection)


def _error_panels(selection: Selection) -> Iterator[Panel]:
    """Yield the classes of error and the missed and wrong links of the best system."""
    if not selection.opened.store.holds(selection.run.id):
        raise InputError("the run store does not hold this run's text", "evaluate again")
    system = selection.opened.ranked[0]
    if not selection.opened.scores(system).pronouns_only:
        classes, _ = errors.class_panel(selection, system)
        yield classes._replace(title=f"{classes.title}: {system}")
    links, _ = errors.link_panel(selection, system, "kind")
    yield links._replace(title=f"{links.title}: {system}")


def _section(panel: Panel, colours: Colours) -> Markup:
    charts = (_svg(chart, CHARTS_WIDTH // len(panel.charts) - LABELS_WIDTH) for chart in panel.charts)
    table = markup.table_html(panel.table._replace(note=""), colours)
    if len(panel.table.rows) > LONGEST_OPEN_TABLE:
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
