"""The script that Streamlit runs on every visit and click. It lists the pages, and draws the chosen one."""

from collections.abc import Callable

import streamlit as st

from harness.dashboard import address, runs, show
from harness.dashboard.views import (
    decoders,
    documents,
    errors,
    history,
    overview,
    patterns,
    pronouns,
    resolve_text,
    score_files,
    welcome,
)
from harness.reports.html.markup import stylesheet
from harness.reports.panels.selection import Selection

# An icon given by name would be fetched from the web.
ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><path d="M7 22C7 4 25 4 25 22" fill="none" '
    'stroke="#8C8C8C" stroke-width="3"/><circle cx="7" cy="23" r="6" fill="#0072B2"/>'
    '<circle cx="25" cy="23" r="6" fill="#E69F00"/></svg>'
)
# Streamlit has no option for the page's margins, nor for the width at which columns go under each other.
# If it renames these elements, its own layout comes back.
LAYOUT = """
[data-testid="stMainBlockContainer"] { padding: 3.8rem 2.5rem 4rem; max-width: 90rem; }
[data-testid="stColumn"]:has([data-testid="stSelectbox"], [data-testid="stMultiSelect"]) { min-width: 12rem; }
[data-testid="stColumn"]:has([data-testid="stVegaLiteChart"]) { min-width: min(19rem, 100%); }
"""


def page(title: str, icon: str, question: str, draw: Callable[[], None]) -> st.Page:
    """Return a page that shows its title and the question that it answers, and then calls `draw`."""

    def draw_page() -> None:
        show.start_page(title, question)
        with address.tracked(title), show.input_errors():
            draw()

    path = "root" if title == "Overview" else title.lower().replace(" ", "-")
    return st.Page(draw_page, title=title, icon=f":material/{icon}:", url_path=path)


def of_run(
    draw: Callable[[Selection], None], *, genres: bool = True, types: bool = True, needs_scores: bool = True
) -> Callable[[], None]:
    """Wrap a page that shows a run, so that the sidebar chooses the run first.

    `genres` and `types` say whether the page obeys the filters by dataset and genre, and by entity type.
    A page that `needs_scores` is not drawn for a run in which every system crashed.
    """

    def draw_run() -> None:
        available = runs.available()
        if available.damaged:
            show.notice("\n".join(["These runs are left out:", *map(str, available.damaged)]), "warning")
        if not available.titles:
            welcome.draw()
            return
        selection = runs.choose_run(available, genres=genres, entity_types=types)
        runs.introduce(selection)
        if selection.run.systems or not needs_scores:
            mentions = selection.run.settings.mentions
            draw(selection)
            show.terms(*selection.run.systems, *([f"{mentions} mentions"] if mentions else []), "protocol")

    return draw_run


PAGES = [
    page("Overview", "leaderboard", "Which system is best, and is the lead real?", of_run(overview.draw)),
    page(
        "Pronouns",
        "person_search",
        "Which system is best on personal, possessive and reflexive pronouns?",
        of_run(pronouns.draw, types=False),
    ),
    page("Decoders", "hub", "Link-first, link-best or greedy, under which learner?", of_run(decoders.draw)),
    page("Errors", "troubleshoot", "Where do the points go?", of_run(errors.draw)),
    page("Documents", "article", "What happened in this document?", of_run(documents.draw)),
    page(
        "Patterns",
        "account_tree",
        "What did CANDEL learn, and why did it choose this antecedent?",
        of_run(patterns.draw, types=False),
    ),
    page(
        "History",
        "timeline",
        "When did it get worse?",
        of_run(history.draw, genres=False, types=False, needs_scores=False),
    ),
    page("Score files", "upload_file", "How good are these responses?", score_files.draw),
    page("Resolve text", "edit_note", "What refers to what in this text?", resolve_text.draw),
]

st.set_page_config(page_icon=ICON, layout="wide", initial_sidebar_state=290)
st.logo(ICON, size="large")
st.html(stylesheet(LAYOUT))
st.session_state["pages"] = {listed.title: listed for listed in PAGES}  # Pages link to each other by title.
# Streamlit serves the first page only at /, so /overview is a page that leads there.
alias = st.Page(
    lambda: st.switch_page(PAGES[0], query_params=address.current()),
    url_path="overview",
    title="Overview",
    visibility="hidden",
)
current = st.navigation([*PAGES, alias], expanded=True)
st.set_page_config(page_title=f"{current.title} · harness")
current.run()
