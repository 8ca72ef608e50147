"""Widgets whose value is in the URL, so that it can be bookmarked, and survives Back and a reload.

Streamlit's own binding would put a widget's labels there rather than ids, and forget them on another page.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from harness.dashboard import desk, show
from harness.reports.names import short_names
from harness.runs.attempts import LATEST

Parameters = dict[str, list[str]]

FILTERS = ("run", "dataset", "genre", "type")
"""These parameters are in the URL of every page, and in every link."""
CARRIED = ("system", "document")
"""These follow the user to the next page. Any other parameter belongs to the page where it was chosen."""

# Streamlit adds one step to the browser's history for a new page, and another for its parameters. This
# script allows one step for each action of the user. It also fills an empty URL, which `tracked` would
# take for a change of page if Back returned to it.
_ONE_STEP_PER_ACTION = f"""<script>
if (!Object.hasOwn(history, "pushState")) {{
  let acted = false;
  for (const action of ["click", "keydown", "drop"]) addEventListener(action, () => acted = true, true);
  addEventListener("popstate", () => acted = false);
  history.pushState = (...step) => {{
    History.prototype[acted ? "pushState" : "replaceState"].apply(history, step);
    acted = false;
  }};
  if (!location.search) history.replaceState({{}}, "", "?run={LATEST}");
}}
</script>"""


@dataclass
class _Address:
    """The state of the URL's parameters in one browser tab."""

    page: str | None = None
    chosen: Parameters = field(default_factory=dict)
    """These are the values that the user has asked for."""
    shown: Parameters = field(default_factory=dict)
    """These are the values in use on the page that is being drawn."""
    written: Parameters | None = field(default_factory=dict)
    """This is the URL as the last page left it. It is None after a choice, which is newer than any URL."""


def _address() -> _Address:
    address: _Address = st.session_state.setdefault("address", _Address())
    return address


def current() -> Parameters:
    """Return the parameters that the browser's URL has now."""
    return {name: st.query_params.get_all(name) for name in st.query_params}


@contextmanager
def tracked(page: str = "") -> Iterator[None]:
    """Read the URL before a page is drawn, and write the page's choices to it afterwards."""
    address, url = _address(), current()
    places: dict[str, Parameters] = desk.kept("places", dict)
    is_first_page = address.page is None
    # The sidebar's links empty the URL. Any other change comes from a link, a reload or the Back button.
    is_link = bool(url) and (page != address.page or address.written not in (None, url))
    if is_link:
        address.chosen = dict(url)
    elif page != address.page and not is_first_page:
        following = {name: values for name, values in address.chosen.items() if name in FILTERS + CARRIED}
        address.chosen = _without_filters(places.get(page, {})) | following
    address.page, address.shown = page, {}
    places[page] = address.chosen
    with st.sidebar:
        st.html(_ONE_STEP_PER_ACTION, unsafe_allow_javascript=True)
    top_of_page = st.container()
    yield
    # Without a link, only the run is checked. Other choices were made for another page, and may not apply.
    asked = url if is_link else {"run": address.chosen.get("run", [])}
    with top_of_page:
        _warn_of_unmet(asked, address.shown)
    # The script above may not have run yet on the first page, where a new URL would cost a press of Back.
    address.written = url if is_first_page else _in_use()
    if address.written != url:
        st.query_params.from_dict(address.written)


def _without_filters(parameters: Parameters) -> Parameters:
    return {name: values for name, values in parameters.items() if name not in FILTERS}


def _in_use() -> Parameters:
    """Return the page's parameters, and the filters, even those which this page does not obey."""
    parameters = {name: wanted(name) for name in FILTERS} | _address().shown
    parameters["run"] = parameters["run"] or [LATEST]
    return {name: values for name, values in parameters.items() if any(values)}


def _warn_of_unmet(asked: Parameters, shown: Parameters) -> None:
    for name, values in shown.items():
        for value in asked.get(name, []):
            if value and value not in values:
                show.notice(f"{name}={value} is not on offer here, so the default is shown.", "warning")


def wanted(name: str) -> list[str]:
    """Return the values that the user has asked for under this name, with a widget or in the URL."""
    return _address().chosen.get(name, [])


def put(name: str, *values: str) -> None:
    """Set a parameter as if the user had chosen it. With no values, clear it."""
    address = _address()
    address.chosen[name] = address.shown[name] = list(values)
    address.written = None


def choose(
    name: str,
    label: str,
    options: Sequence[str],
    title: Callable[[str], str] = str,
    *,
    default: str | None = None,
    pinned: bool = False,
    resets: Sequence[str] = (),
    help: str | None = None,
) -> str:
    """Draw a select box for the parameter `name`, and return its value.

    Args:
        name: The parameter in the URL.
        label: The box's label.
        options: The values on offer.
        title: What gives the text that is shown for a value.
        default: The value until the user chooses one. Otherwise it is the first option.
        pinned: Whether the default too is written to the URL.
        resets: The parameters that a new choice clears, such as the page of a list that it replaces.
        help: A tooltip in Markdown, which must not hold users' text.
    """
    key = f"choice-{name}"
    asked = [value for value in wanted(name) if value in options]
    st.session_state[key] = asked[0] if asked else options[0] if default is None else default
    _address().shown[name] = [st.session_state[key]] if asked or pinned else []

    def changed() -> None:
        put(name, st.session_state[key])
        for other in resets:
            put(other)

    labels = short_names(options)
    # A select box shows its options as plain text. Radio buttons and pills would read them as Markdown.
    shown = labels.__getitem__ if title is str else title
    return st.selectbox(label, options, format_func=shown, key=key, on_change=changed, help=help)


def choose_several(name: str, label: str, options: Sequence[str], placeholder: str) -> list[str]:
    """Draw a box for choosing any number of values of the parameter `name`, and return them."""
    key = f"choice-{name}"
    asked = [value for value in dict.fromkeys(wanted(name)) if value in options]
    st.session_state[key] = _address().shown[name] = asked
    return st.multiselect(
        label,
        options,
        format_func=short_names(options).__getitem__,
        key=key,
        placeholder=placeholder,
        on_change=lambda: put(name, *st.session_state[key]),
    )


def choose_number(name: str, label: str, last: int) -> int:
    """Draw a box for a number from 1 to `last`, such as the page of a list, and return it."""
    key = f"choice-{name}"
    asked = [value for value in wanted(name) if value in map(str, range(1, last + 1))][:1]
    st.session_state[key] = int(asked[0]) if asked else 1
    _address().shown[name] = asked
    return st.number_input(label, 1, last, key=key, on_change=lambda: put(name, str(st.session_state[key])))


def filters() -> Parameters:
    """Return the run and the filters that are chosen."""
    return {name: values for name, values in _in_use().items() if name in FILTERS}


def link(page: str, **parameters: object) -> str:
    """Return the relative URL of a page with these parameters, under the run and filters that are chosen."""
    return f"{page}?{urlencode(filters() | parameters, doseq=True)}"
