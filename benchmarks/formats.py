"""Writers of the formats that harness only reads. Each returns the text of one document's file.

They write only the fields that a reader needs, and take every mention for a plain span.
"""

import json
import random
from collections.abc import Callable
from html import escape
from itertools import accumulate, pairwise

from harness import Document

LOST_SENTENCES = 0.01
MISSPELT_WORDS = 0.01
ADDED_WORDS = 0.003


def _spans(document: Document) -> list[list[tuple[int, int]]]:
    return [[mention.span for mention in entity] for entity in document.entities]


def _slices(document: Document) -> list[list[tuple[int, int]]]:
    """Return the mentions as slices of the words joined by spaces."""
    starts = list(accumulate((len(word) + 1 for word in document.words), initial=0))
    return [[(starts[first], starts[last + 1] - 1) for first, last in spans] for spans in _spans(document)]


def _in_sentences(document: Document, items: list) -> list[list]:
    return [items[sentence.start : sentence.stop] for sentence in document.sentences]


def _bracketed(document: Document, words: list[str], opening: str, closing: str) -> list[str]:
    """Return the words with nested marks. `opening` may name the {entity} and the {mention}'s number."""
    numbered = [(span, entity) for entity, spans in enumerate(_spans(document)) for span in spans]
    numbered.sort(key=lambda pair: pair[0][1] - pair[0][0])
    for mention, ((first, last), entity) in enumerate(numbered):
        words[first] = opening.format(entity=entity, mention=mention) + words[first]
        words[last] += closing
    return words


def _answer(document: Document, text: str) -> str:
    return json.dumps({"id": document.id, "answer": text})


def marked(document: Document) -> str:
    """Write a language model's faithful copy."""
    words = _bracketed(
        document, [escape(word, quote=False) for word in document.words], '<m id="{entity}">', "</m>"
    )
    return _answer(document, " ".join(words))


def careless(document: Document) -> str:
    """Write a language model's copy with misspelt words, added words and lost sentences."""
    rng = random.Random(document.id)
    words = [word[:2] + word[3:] if rng.random() < MISSPELT_WORDS else word for word in document.words]
    words = _bracketed(document, words, '<m id="{entity}">', "</m>")
    words = [f"indeed {word}" if rng.random() < ADDED_WORDS else word for word in words]
    kept = [" ".join(one) for one in _in_sentences(document, words) if rng.random() >= LOST_SENTENCES]
    return _answer(document, "Here is the text:\n" + " ".join(kept))


def conll_ua(document: Document) -> str:
    """Write the identity layer of CoNLL-UA."""
    cells = _bracketed(document, [""] * len(document.words), "(EntityID={entity}|MarkableID=m{mention}", ")")
    lines = ["# global.columns = ID FORM IDENTITY", f"# newdoc id = {document.id}"]
    for sentence in _in_sentences(document, list(zip(document.words, cells, strict=True))):
        lines += [*(f"{at}\t{word}\t{cell or '_'}" for at, (word, cell) in enumerate(sentence, 1)), ""]
    return "\n".join(lines)


def ontonotes(document: Document) -> str:
    """Write OntoNotes' .coref file."""
    words = [escape(word, quote=False) for word in document.words]
    words = _bracketed(document, words, '<COREF ID="{entity}" TYPE="IDENT">', "</COREF>")
    text = "\n".join(map(" ".join, _in_sentences(document, words)))
    return f'<DOC DOCNO="{document.id}">\n<TEXT PARTNO="000">\n{text}\n</TEXT>\n</DOC>'


def corenlp_xml(document: Document) -> str:
    """Write CoreNLP's XML."""

    def elements(tag: str, contents: list[str]) -> str:
        return "".join(f"<{tag}>{content}</{tag}>" for content in contents)

    def mention(first: int, last: int) -> str:
        number = document.sentence_of(first)
        sentence = document.sentences[number]
        start, end = first - sentence.start + 1, min(last + 1, sentence.stop) - sentence.start + 1
        return f"<sentence>{number + 1}</sentence><start>{start}</start><end>{end}</end>"

    words = _in_sentences(document, [f"<word>{escape(word)}</word>" for word in document.words])
    sentences = elements("sentence", [f"<tokens>{elements('token', one)}</tokens>" for one in words])
    chains = [elements("mention", [mention(*span) for span in spans]) for spans in _spans(document)]
    return (
        f"<root><document><docId>{document.id}</docId><sentences>{sentences}</sentences>"
        f"<coreference>{elements('coreference', chains)}</coreference></document></root>"
    )


def stanza(document: Document) -> str:
    """Write Stanza's JSON, in which each word lists the mentions that it is in."""
    words: list[dict] = [{"id": 1, "text": word, "coref_chains": []} for word in document.words]
    for entity, spans in enumerate(_spans(document)):
        for first, last in spans:
            for at in range(first, last + 1):
                words[at]["coref_chains"].append(
                    {"index": entity, "is_start": at == first, "is_end": at == last}
                )
    return json.dumps({"id": document.id, "sentences": _in_sentences(document, words)})


def spacy(document: Document) -> str:
    """Write spaCy's `Doc.to_json()`."""
    groups = {
        f"coref_clusters_{entity}": [{"start": start, "end": end} for start, end in slices]
        for entity, slices in enumerate(_slices(document))
    }
    return json.dumps({"text": " ".join(document.words), "tokens": [{"start": 0}], "spans": groups})


def label_studio(document: Document) -> str:
    """Write a task of Label Studio, with a relation between each mention and the next."""
    results: list[dict] = []
    for slices in _slices(document):
        ids = range(len(results), len(results) + len(slices))
        for name, (start, end) in zip(ids, slices, strict=True):
            results.append({"id": name, "type": "labels", "value": {"start": start, "end": end}})
        results += [{"type": "relation", "from_id": one, "to_id": other} for one, other in pairwise(ids)]
    return json.dumps({"data": {"text": " ".join(document.words)}, "annotations": [{"result": results}]})


def rucoco(document: Document) -> str:
    """Write RuCoCo's JSON."""
    return json.dumps({"text": " ".join(document.words), "entities": _slices(document), "includes": []})


def hf_ontonotes(document: Document) -> str:
    """Write a row of HuggingFace's OntoNotes."""
    sentences = [{"words": words, "coref_spans": []} for words in _in_sentences(document, [*document.words])]
    for entity, spans in enumerate(_spans(document)):
        for first, last in spans:
            number = document.sentence_of(first)
            sentence = document.sentences[number]
            span = entity, first - sentence.start, min(last, sentence.stop - 1) - sentence.start
            sentences[number]["coref_spans"].append(span)
    return json.dumps({"document_id": document.id, "sentences": sentences})


def s2e(document: Document) -> str:
    """Write s2e-coref's two lines, with one piece for each word."""
    lines = _spans(document), list(range(len(document.words)))
    return "\n".join(json.dumps({document.id: line}) for line in lines)


def fast_coref(document: Document) -> str:
    """Write fast-coref's result, with one piece for each word."""
    text = {"orig_tokens": document.words, "subtoken_map": list(range(len(document.words)))}
    return json.dumps({"tokenized_doc": text, "subtoken_idx_clusters": _spans(document)})


def inception(document: Document) -> str:
    """Write a chain layer of INCEpTION, in WebAnno's TSV."""
    links: list[list[tuple[int, int]]] = [[] for _ in document.words]
    for entity, spans in enumerate(_spans(document), 1):
        for place, (first, last) in enumerate(spans, 1):
            for at in range(first, last + 1):
                links[at].append((entity, place))
    lines = [
        "#FORMAT=WebAnno TSV 3.3",
        "#T_CH=webanno.custom.Coreference|referenceType|referenceRelation",
        "",
    ]
    offset = 0
    for number, sentence in enumerate(document.sentences, 1):
        lines.append("")
        for place, at in enumerate(sentence, 1):
            word = document.words[at]
            types = "|".join(f"*[{entity}]" for entity, _ in links[at]) or "_"
            relations = "|".join(f"*->{entity}-{mention}" for entity, mention in links[at]) or "_"
            lines.append(f"{number}-{place}\t{offset}-{offset + len(word)}\t{word}\t{types}\t{relations}")
            offset += len(word) + 1
    return "\n".join(lines)


WRITERS: dict[str, Callable[[Document], str]] = {
    "marked.jsonl": marked,
    "careless.jsonl": careless,
    "conll-ua.conllu": conll_ua,
    "ontonotes.coref": ontonotes,
    "corenlp.xml": corenlp_xml,
    "inception.tsv": inception,
    "stanza.json": stanza,
    "spacy.json": spacy,
    "label-studio.json": label_studio,
    "rucoco.json": rucoco,
    "hf-ontonotes.json": hf_ontonotes,
    "s2e.jsonl": s2e,
    "fast-coref.json": fast_coref,
}
