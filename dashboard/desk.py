"""The work that the server keeps for each browser, so that neither a reload nor another page loses it.

Streamlit's own session ends with a reload, and forgets a widget's value when the user leaves its page.
A browser is known by a cookie.
"""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import Any, TypeVar

import streamlit as st

from harness.cli.shared.visitors import COOKIE

T = TypeVar("T")

_DESKS: dict[str, dict[str, Any]] = {}


def kept(name: str, make: Callable[[], T]) -> T:
    """Return what this browser has under this name. The first time, it is made by calling `make`."""
    browser = st.context.cookies.get(COOKIE)
    desk = _DESKS.setdefault(browser, {}) if browser else st.session_state.setdefault("desk", {})
    if name not in desk:
        desk[name] = make()
    value: T = desk[name]
    return value


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start work that goes on when the user leaves the page. Unlike an executor's, Ctrl-C ends it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:  # The page that asks for the result raises it again.
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future
