"""Widgets whose value is in the URL, so that it can be bookmarked, and follows the user from page to page.

Streamlit's own binding would put a widget's labels there rather than ids, and leave out the default, which
for runs changes with each evaluation.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from harness.dashboard import show

Parameters = dict[str, list[str]]


@dataclass
class _Address:
    """The state of the URL's parameters in one browser session."""

    chosen: Parameters = field(default_factory=dict)
    """These are the values that the user has asked for, on any page."""
    shown: Parameters = field(default_factory=dict)
    """These are the values in use on the page that is being drawn."""
    written: Parameters | None = None
    """This is the URL as the last page left it. It is None after a choice, which is newer than any URL."""


def _address() -> _Address:
    address: _Address = st.session_state.setdefault("address", _Address(written={}))
    return address


def current() -> Parameters:
    """Return the parameters that the browser's URL has now."""
    return {name: st.query_params.get_all(name) for name in st.query_params}


@contextmanager
def tracked() -> Iterator[None]:
    """Read the URL before a page is drawn, and write the page's choices to it afterwards.

    It is written only once, since each change is a step in the browser's history.
    """
    address, url = _address(), current()
    # A change of page empties the URL. Any other change comes from a link, or the Back button.
    changed = address.written is not None and address.written != url
    is_link = bool(url) and changed
    if is_link:
        address.chosen = url
    address.shown = {}
    top_of_page = st.container()
    yield
    # Without a link, only the run is checked. Other choices were made for another page, and may not apply.
    asked = url if is_link else {"run": address.chosen.get("run", [])}
    with top_of_page:
        _warn_of_unmet(asked, address.shown)
    address.written = {name: values for name, values in address.shown.items() if any(values)}
    if address.written != url:
        st.query_params.from_dict(address.written)


def _warn_of_unmet(asked: Parameters, shown: Parameters) -> None:
    for name, values in shown.items():
        for value in asked.get(name, []):
            if value and value not in values:
                show.notice(f"{name}={value} is not on offer here, so the default is shown.", "warning")


def wanted(name: str) -> list[str]:
    """Return the values that the user has asked for under this name, with a widget or in the URL."""
    return _address().chosen.get(name, st.query_params.get_all(name))


def put(name: str, *values: str) -> None:
    """Set a parameter for this page and those that follow. With no values, clear it."""
    address = _address()
    address.chosen[name] = address.shown[name] = list(values)
    address.written = None


def choose(
    name: str, label: str, options: Sequence[str], title: Callable[[str], str] = str, *, pinned: bool = False
) -> str:
    """Draw a select box for the parameter `name`, and return its value. The first option is the default.

    If `pinned`, the default too is written to the URL, though it does not follow the user to other pages.
    """
    key = f"choice-{name}"
    asked = [value for value in wanted(name) if value in options]
    st.session_state[key] = asked[0] if asked else options[0]
    _address().shown[name] = [st.session_state[key]] if asked or pinned else []
    # A select box shows its options as plain text. Radio buttons and pills would read them as Markdown.
    return st.selectbox(
        label, options, format_func=title, key=key, on_change=lambda: put(name, st.session_state[key])
    )


def choose_several(name: str, label: str, options: Sequence[str], placeholder: str) -> list[str]:
    """Draw a box for choosing any number of values of the parameter `name`, and return them."""
    key = f"choice-{name}"
    asked = [value for value in dict.fromkeys(wanted(name)) if value in options]
    st.session_state[key] = _address().shown[name] = asked
    return st.multiselect(
        label, options, key=key, placeholder=placeholder, on_change=lambda: put(name, *st.session_state[key])
    )


def link(page: str, **parameters: object) -> str:
    """Return the relative URL of a page with these parameters."""
    return f"{page}?{urlencode(parameters)}"
