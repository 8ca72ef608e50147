"""One small document in each JSON format."""

import json

from corefio import Document, Mention

SENTENCES = [["Ann", "met", "the", "ticket-seller", "."], ["She", "paid", "him", "."]]
WORDS = [word for sentence in SENTENCES for word in sentence]
TEXT = "Ann met the ticket-seller.\n\nShe paid him."
CLUSTERS = [[(0, 0), (5, 5)], [(2, 3), (7, 7)]]
EXCLUSIVE = [[(0, 1), (5, 6)], [(2, 4), (7, 8)]]
KEY = Document(
    id="(d); part 000",
    words=tuple(WORDS),
    sentence_starts=(0, 5),
    entities=tuple(tuple(Mention(*span) for span in cluster) for cluster in CLUSTERS),
)


def _corenlp(sentence, start, end):
    return {"sentNum": sentence, "startIndex": start, "endIndex": end, "headIndex": end - 1}


RECORDS = {
    "e2e": {"doc_key": "d_0", "sentences": SENTENCES, "clusters": CLUSTERS},
    "spanbert": {
        "doc_key": "nw",
        "sentences": [
            ["[CLS]", "an", "##n", "met", "the", "ticket", "-", "seller", ".", "[SEP]"],
            ["[CLS]", "she", "[UNK]", "him", ".", "[SEP]"],
        ],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 8],
        "sentence_map": [0] * 10 + [1] * 6,
        "clusters": [[(1, 2), (11, 11)], [(4, 7), (13, 13)]],
    },
    "wl-coref": {"document_id": "d", "part_id": 0, "cased_words": WORDS, "span_clusters": EXCLUSIVE},
    "fastcoref": {
        "text": TEXT,
        "clusters": [[(0, 3), (28, 31)], [(8, 25), (37, 40)]],
        "clusters_strings": [["Ann", "She"], ["the ticket-seller", "him"]],
    },
    "fastcoref-tokens": {"text": WORDS, "clusters": EXCLUSIVE},
    "fastcoref-eval": {"doc_key": "d_0", "tokens": WORDS, "clusters": CLUSTERS},
    "maverick": {"tokens": WORDS, "clusters_token_offsets": CLUSTERS, "clusters_char_offsets": None},
    "allennlp": {
        "document": ["Ann", "met", "the", "ticket", "-", "seller", ".", "\n\n", "She", "paid", "him", "."],
        "clusters": [[(0, 0), (8, 8)], [(2, 5), (10, 10)]],
    },
    "preco": {
        "id": "d",
        "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
        "mention_clusters": [[(0, 0, 1), (2, 0, 1)], [(0, 2, 4), (2, 2, 3)]],
    },
    "crac-json": {
        "doc_id": "d",
        "tokens": [*WORDS[:2], "##", *WORDS[2:]],
        "clusters_token_offsets": [[(0, 0), (6, 6)], [(3, 4), (8, 8)]],
    },
    "scorch": {
        "name": "d-000",
        "type": "clusters",
        "clusters": {"a": ["0.0-0", "1.0-0"], "b": ["0.2-3", "1.2-2"]},
    },
    "corenlp": {
        "docId": "d.txt",
        "sentences": [{"tokens": [{"word": word} for word in sentence]} for sentence in SENTENCES],
        "corefs": {"1": [_corenlp(1, 1, 2), _corenlp(2, 1, 2)], "2": [_corenlp(1, 3, 5), _corenlp(2, 3, 4)]},
    },
}

GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "t-1\tAnn Lee met Eve and she left.\tshe\t20\tAnn Lee\t0\tTRUE\tEve\t12\tFALSE\t-\n"
    "t-2\tBob saw Tom's dog and he ran.\the\t22\tBob\t0\tFALSE\tTom\t8\tTRUE\t-\n"
    "t-3\tIan saw Max; Jo thanked him.\thim\t24\tIan\t0\tFALSE\tMax\t8\tFALSE\t-\n"
)
GAP_ANSWERS = "t-1\tTRUE\tfalse\nt-2\tTrue\tTRUE\nt-3\tFALSE\tFALSE\n"


def save(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def spans(document):
    return [[mention.span for mention in entity] for entity in document.entities]
