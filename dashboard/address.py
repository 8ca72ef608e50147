"""Widgets whose value is in the URL, so that it can be bookmarked, and follows the user from page to page.

Streamlit's own binding would put a widget's labels there rather than ids, and leave out the default, which
for runs changes with each evaluation.
"""

from collections.abc import Callable, Sequence
from urllib.parse import urlencode

import streamlit as st


def wanted(name: str) -> list[str]:
    """What the URL says or, since a change of page empties it, what was chosen last."""
    values: list[str] = st.query_params.get_all(name) or st.session_state.get(f"last {name}", [])
    return values


def current() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def put(name: str, *values: str) -> None:
    """Set a parameter, on this page and the next."""
    st.session_state[f"last {name}"] = list(values)
    st.session_state.pop(f"default {name}", None)
    _write(name, list(values))


def _write(name: str, values: list[str]) -> None:
    if not values:
        st.query_params.pop(name, None)
    elif st.query_params.get_all(name) != values:
        st.query_params[name] = values


def choose(
    name: str, label: str, options: Sequence[str], title: Callable[[str], str] = str, *, pinned: bool = False
) -> str:
    """One of the options. If `pinned`, the default too is in the URL, but does not follow."""
    asked = [value for value in wanted(name) if value in options]
    value = (asked or options)[0]
    if asked and value != st.session_state.get(f"default {name}"):
        put(name, value)
    elif pinned:
        st.session_state[f"default {name}"] = value
        _write(name, [value])
    # A select box shows its options as plain text. Radio buttons and pills would read them as Markdown.
    key = f"choice-{name}"
    st.session_state[key] = value
    return st.selectbox(
        label, options, format_func=title, key=key, on_change=lambda: put(name, st.session_state[key])
    )


def choose_several(name: str, label: str, options: Sequence[str], placeholder: str) -> list[str]:
    key = f"choice-{name}"
    st.session_state[key] = [value for value in dict.fromkeys(wanted(name)) if value in options]
    put(name, *st.session_state[key])
    return st.multiselect(
        label, options, key=key, placeholder=placeholder, on_change=lambda: put(name, *st.session_state[key])
    )


def link(page: str, **parameters: object) -> str:
    return f"{page}?{urlencode(parameters)}"
