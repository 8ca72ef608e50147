"""A tuple that is built when first read, so that scoring never pays for columns it does not use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class Lazy(Sequence[T]):
    """A sequence that calls `build` for its items when it is first read, and then behaves as their tuple."""

    def __init__(self, build: Callable[[], Iterable[T]]) -> None:
        self._build = build

    @cached_property
    def _items(self) -> tuple[T, ...]:
        items = tuple(self._build())
        # The old function keeps the file's bytes in memory, but another thread may be about to call one.
        self._build = items.__iter__
        return items

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._items == tuple(other)

    def __hash__(self) -> int:
        return hash(self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    def __reduce__(self) -> tuple[Any, ...]:
        """Cross to another process as a plain tuple, since `build` cannot be pickled."""
        return tuple, (self._items,)
