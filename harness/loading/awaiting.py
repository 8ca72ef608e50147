"""Waiting for what an `async` system returns.

All calls run on one event loop, since an asynchronous client's connections belong to the loop that opened
them. That loop has a thread of its own, so the caller may be inside another, as in a notebook.
"""

from collections.abc import Awaitable
from functools import cache
from inspect import isawaitable
from threading import Lock, Thread
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

_STARTING = Lock()


def awaited(output: Any) -> Any:
    """Return what a system's call returned or, if that can be awaited, its result."""
    if not isawaitable(output):
        return output
    import asyncio

    with _STARTING:
        loop = _event_loop()
    future = asyncio.run_coroutine_threadsafe(_result_or_error(output), loop)
    try:
        result, error = future.result()
    finally:
        future.cancel()  # after Ctrl-C
    if error:
        raise error
    return result


async def _result_or_error(output: Awaitable[Any]) -> tuple[Any, BaseException | None]:
    try:
        return await output, None
    except BaseException as error:  # SystemExit would stop the loop
        return None, error


@cache
def _event_loop() -> "AbstractEventLoop":
    import asyncio

    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
