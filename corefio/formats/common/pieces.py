"""Making one mention from the pieces in which a format gives it."""

from collections.abc import Sequence

from corefio.document import Level, Mention, Span


def joined(pieces: Sequence[Span], entity_type: str | None = None, level: Level | None = None) -> Mention:
    """Return the mention that covers these spans of words. It is discontinuous if they leave a gap."""
    if len(pieces) == 1:
        return Mention(*pieces[0], entity_type, level=level)
    words = sorted({word for first, last in pieces for word in range(first, last + 1)})
    is_continuous = len(words) == words[-1] - words[0] + 1
    nodes = None if is_continuous else tuple(words)
    return Mention(words[0], words[-1], entity_type, level=level, nodes=nodes)
