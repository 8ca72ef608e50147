"""`harness.errors` and `harness.diff`: the commands of those names, as functions."""

import warnings
from collections.abc import Iterable
from typing import Unpack

from harness.findings.error_analysis import answers_to, diff_warnings
from harness.inputs.arguments import Input, InputOptions
from harness.scorers.analysis import Analysis, Diff
from harness.scorers.scorer import InputWarning


def errors(
    key: Input,
    response: Input,
    *,
    key_format: str | None = None,
    response_format: str | None = None,
    warn: bool = True,
    **options: Unpack[InputOptions],
) -> Analysis:
    """Find where a response loses its points: which links fail, at what rates, and each class of error.

    Args:
        key: The correct annotation, in any form that `harness.score` takes.
        response: The system's output, likewise.
        key_format: The format of the key's files. By default it is recognised from their content.
        response_format: The same for the response.
        warn: Whether to issue warnings about the input as `InputWarning`.
        **options: The options of `harness.score`, such as `singletons`, `repair` and `padding`.

    Returns:
        The analysis that `harness errors` prints.

    Raises:
        InputError: If `harness.score` would refuse the input, or the key is GAP's, which has no chains.

    Example:
        >>> analysis = errors([[(0, 0), (4, 5), (9, 9)]], [[(0, 0), (4, 5)]])
        >>> analysis.rates.overall["missed"].value
        50.0
        >>> [(link.error, link.anaphor.span) for link in analysis.links]
        [('missed', (9, 9))]
    """
    [answers] = answers_to(key, [response], key_format, response_format, **options)
    if warn:
        _issue(answers.warnings)
    return answers.analyse()


def diff(
    key: Input,
    old: Input,
    new: Input,
    *,
    key_format: str | None = None,
    response_format: str | None = None,
    warn: bool = True,
    **options: Unpack[InputOptions],
) -> Diff:
    """List the links that a new response fixes and breaks, and the change in each error rate.

    Args:
        key: The correct annotation, in any form that `harness.score` takes.
        old: The earlier response, likewise.
        new: The later response.
        key_format: The format of the key's files. By default it is recognised from their content.
        response_format: The same for the responses.
        warn: Whether to issue warnings about the input as `InputWarning`.
        **options: The options of `harness.score`, such as `singletons`, `repair` and `padding`.

    Returns:
        The changes that `harness diff` prints.

    Raises:
        InputError: If `harness.score` would refuse the input, or the key is GAP's, which has no chains.

    Example:
        >>> key = [[(0, 0), (4, 5), (9, 9)]]
        >>> changes = diff(key, old=[[(0, 0), (4, 5)]], new=key)
        >>> len(changes.fixed), len(changes.broken)
        (1, 0)
        >>> changes.fixed[0].new.antecedent.span
        (4, 5)
    """
    before, after = answers_to(key, [old, new], key_format, response_format, **options)
    if warn:
        _issue(diff_warnings(before, after))
    return after.changes_since(before)


def _issue(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=3)
