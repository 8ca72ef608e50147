"""`harness.score`: scoring in one call. `paired_inputs` pairs the documents, and `Scorer` counts them."""

import os
from collections.abc import Iterable
from typing import Unpack

from corefio import Document
from corefio.reading import check_has_mentions, check_stdin_once
from harness.inputs.arguments import Input as Input
from harness.inputs.arguments import WordMaps, paired_inputs
from harness.inputs.paths import named_split
from harness.scorers.protocol import Options
from harness.scorers.scorer import Scorer
from harness.scorers.scores import Scores


def score(
    key: Input,
    response: Input,
    *,
    metrics: Iterable[str] | str | None = None,
    by_entity_type: bool = False,
    key_format: str | None = None,
    response_format: str | None = None,
    padding: int | None = None,
    exclusive_ends: bool = False,
    word_map: WordMaps | None = None,
    response_only: bool = False,
    warn: bool = True,
    **options: Unpack[Options],
) -> Scores:
    """Score a system's response against the key, which is the correct annotation.

    Each of the two is a path (a file or a folder), a corpus's split such as "gum:dev", one or more Documents,
    or plain clusters of (start, end) word spans, counted from 0 with both ends included. Clusters may be
    those of one document, a list with an item for each document, or a dict by document id. If both sides
    are clusters, a mention may be any hashable. Each file of a key's folder is a dataset. An option that is
    None is left to the protocol.

    Args:
        key: The correct annotation. If it is a path, it must hold at least one mention.
        response: The system's output. A document that it lacks, or gives as None, counts as unanswered.
        metrics: Names such as "muc,b3" or ["conll", "pronouns"]. By default, all of the protocol's.
        protocol: Whose official rules apply: "conll2012", "corefud", "ace" or "gap". By default, the
            key's corpus or format decides.
        singletons: Whether to "keep" or "drop" entities of one mention.
        match: How mentions are matched: "exact", "partial" or "head".
        zeros: How zeros are matched: by their dependencies ("dependent") or their positions ("linear").
        ace_edition: The year of NIST's rules for the ACE value: 2005, 2007 or 2008.
        ace_valuation: Whether an ACE entity is worth its highest "level" or the sum over each "mention".
        repair: Whether to align a miscopied response to the key's words, and drop its broken marks.
        by_entity_type: Whether to count every metric for each entity type too, for `Scores.by`.
        key_format: The format of the key's files. By default it is recognised from their content.
        response_format: The same for the response.
        padding: The number that fills unused places in arrays of clusters, such as -1.
        exclusive_ends: Whether a span ends at the place after its last, as a Python slice does.
        word_map: The word of each word piece, if the spans count pieces, with None or -1 for a special token.
            For several documents, it is a list of such maps or a dict by id.
        response_only: Whether the key's spans are plain words with both ends included, so that
            `exclusive_ends` and `word_map` describe only the response's.
        warn: Whether to issue the result's warnings as `InputWarning`.

    Returns:
        The scores, as percentages, with the signature to quote beside them.

    Raises:
        InputError: If a file cannot be read, the response does not fit the key, or an option is wrong.

    Example:
        >>> key = [[(0, 0), (4, 5), (9, 9)]]
        >>> response = [[(0, 0), (4, 5)]]
        >>> scores = score(key, response)
        >>> scores["muc"]["recall"], scores["muc"]["precision"]
        (50.0, 100.0)
    """
    check_stdin_once(key, response)
    split = named_split(key)
    settings = split.protocol(**options) if split else None
    scorer = Scorer(
        settings,
        metrics=metrics,
        by_entity_type=by_entity_type,
        padding=padding,
        exclusive_ends=exclusive_ends,
        response_only=response_only,
        **options,
    )
    has_mentions, repair = False, bool(options.get("repair"))
    for pair in paired_inputs(key, response, key_format, response_format, repair, word_map):
        has_mentions = has_mentions or (isinstance(pair.key, Document) and any(pair.key.entities))
        scorer.add(pair.key, pair.response, pair.id, word_map=pair.word_map)
    if isinstance(key, str | os.PathLike):
        check_has_mentions(has_mentions, key)
    return scorer.result(warn=warn)
