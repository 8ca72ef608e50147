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


def stanza_sentences(sentences, clusters):
    """Attach the mentions to their words as Stanza does."""
    result = [
        [{"id": at + 1, "text": text, "coref_chains": []} for at, text in enumerate(s)] for s in sentences
    ]
    words = [word for sentence in result for word in sentence]
    for index, cluster in enumerate(clusters):
        for start, end in cluster:
            for at in range(start, end + 1):
                flags = {"is_start": at == start, "is_end": at == end}
                words[at]["coref_chains"].append({"index": index} | {k: v for k, v in flags.items() if v})
    return result


def region(name, start, end, label="Noun"):
    value = {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]}
    return {"id": name, "type": "labels", "to_name": "text", "value": value}


def relation(one, other, *labels):
    return {"type": "relation", "from_id": one, "to_id": other, "labels": labels}


CHARACTERS = [[(0, 3), (28, 31)], [(8, 25), (37, 40)]]
REGIONS = [region("a", 0, 3), region("b", 28, 31), region("c", 8, 25), region("d", 37, 40)]
WORD_OF_PIECE = [0, 0, 1, 2, 3, 3, 4, 5, 6, 7, 8]
IN_PIECES = [[(0, 1), (7, 7)], [(3, 5), (9, 9)]]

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
    "fast-coref": {
        "tokenized_doc": {"orig_tokens": WORDS, "subtoken_map": WORD_OF_PIECE, "doc_key": "nw"},
        "clusters": [[((0, 1), "Ann"), ((7, 7), "She")], [((3, 5), "the ticket-seller"), ((9, 9), "him")]],
        "subtoken_idx_clusters": IN_PIECES,
        "mentions": [(0, 1), (3, 5), (7, 7), (9, 9)],
    },
    "s2e": {"doc_key": "d_0", "predicted_clusters": IN_PIECES, "subtoken_map": WORD_OF_PIECE},
    "maverick-evaluate": {"doc_key": "d_0", "text": TEXT, "clusters": [[(0, 0), (8, 8)], [(2, 5), (10, 10)]]},
    "stanza": {"sentences": stanza_sentences(SENTENCES, CLUSTERS)},
    "spacy": {
        "text": TEXT,
        "tokens": [{"id": 0, "start": 0, "end": 3}],
        "spans": {
            "coref_head_clusters_1": [{"start": 19, "end": 25}],
            "coref_clusters_1": [{"start": 0, "end": 3}, {"start": 28, "end": 31}],
            "coref_clusters_2": [{"start": 8, "end": 25}, {"start": 37, "end": 40}],
        },
    },
    "hf-ontonotes": {
        "document_id": "d",
        "sentences": [
            {"part_id": 0, "words": SENTENCES[0], "coref_spans": [(7, 0, 0), (1, 2, 3)]},
            {"part_id": 0, "words": SENTENCES[1], "coref_spans": [(7, 0, 0), (1, 2, 2)]},
        ],
    },
    "label-studio": {
        "id": 12,
        "data": {"text": TEXT},
        "annotations": [{"result": [*REGIONS, relation("b", "a"), relation("d", "c")]}],
        "predictions": [],
    },
    "rucoco": {"entities": CHARACTERS, "includes": [[], []], "text": TEXT},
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
