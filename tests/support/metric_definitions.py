"""The metrics as their papers define them, by brute force, and random inputs for them.

A key or a response is a list of entities, each a set of (start, end) spans. Each function gives recall, and
gives precision when the two sides are swapped. The tests check the fast code in scorers/metrics against
these.
"""

from itertools import combinations, permutations

from hypothesis import strategies as st

SPANS = [(start, start + length) for start in range(5) for length in (0, 1)]


@st.composite
def partitions(draw, min_size=0):
    spans = draw(st.lists(st.sampled_from(SPANS), unique=True, min_size=min_size))
    clusters = {}
    for span in spans:
        clusters.setdefault(draw(st.integers(0, 4)), []).append(span)
    return list(clusters.values())


def share(part, whole):
    return part / whole if whole else 0.0


def mentions_of(clusters):
    return {mention for cluster in clusters for mention in cluster}


def links_of(clusters):
    return {frozenset(pair) for cluster in clusters for pair in combinations(cluster, 2)}


def mentions(key, response):
    return share(len(mentions_of(key) & mentions_of(response)), len(mentions_of(key)))


def muc(key, response):
    def parts(cluster):
        return sum(bool(cluster & other) for other in response) + len(cluster - mentions_of(response))

    return share(sum(len(k) - parts(k) for k in key), sum(len(k) - 1 for k in key))


def b3(key, response):
    earned = [len(k & r) / len(k) for k in key for r in response for _ in k & r]
    return share(sum(earned), len(mentions_of(key)))


def best_pairing(rows, columns, weight):
    partners = [*columns, *[None] * (len(rows) - len(columns))]
    return max(
        sum(weight(row, column) for row, column in zip(rows, chosen, strict=True) if column is not None)
        for chosen in permutations(partners, len(rows))
    )


def ceaf_m(key, response):
    return share(best_pairing(key, response, lambda k, r: len(k & r)), len(mentions_of(key)))


def ceaf_e(key, response):
    return share(best_pairing(key, response, lambda k, r: 2 * len(k & r) / (len(k) + len(r))), len(key))


def lea(key, response):
    def resolved(k):
        return k in response if len(k) == 1 else len(links_of([k]) & links_of(response)) / len(links_of([k]))

    return share(sum(len(k) * resolved(k) for k in key), len(mentions_of(key)))


RECALLS = {"mentions": mentions, "muc": muc, "b3": b3, "ceaf_m": ceaf_m, "ceaf_e": ceaf_e, "lea": lea}


def mor(key, response):
    """The most words that a one-to-one pairing of the mentions shares, over the key's mentions' words."""

    def words_of(clusters):
        return [set(range(start, end + 1)) for start, end in mentions_of(clusters)]

    shared = best_pairing(words_of(key), words_of(response), lambda k, r: len(k & r))
    return share(shared, sum(map(len, words_of(key))))


def blanc_as_scorer_pl(key, response):
    """Recall and precision over sets of pairs. Clusters are lists, and may repeat a span."""

    def non_links(clusters):
        return {frozenset((a, b)) for one, other in combinations(clusters, 2) for a in one for b in other}

    classes = [(kind(key), kind(response)) for kind in (links_of, non_links) if kind(key)]
    recall = share(sum(share(len(k & r), len(k)) for k, r in classes), len(classes))
    return recall, share(sum(share(len(k & r), len(r)) for k, r in classes), len(classes))
