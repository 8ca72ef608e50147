"""Small parsed documents. A word is written form/XPOS/parent/relation, with parents counted from 1."""

from corefio import Document, Mention, Syntax
from harness.systems import TrainingDocument, TrainingSet, view_of

UPOS = {
    "PR": "PRON",
    "NN": "NOUN",
    "VB": "VERB",
    "MD": "AUX",
    "JJ": "ADJ",
    "IN": "ADP",
    "RB": "ADV",
    ".": "PUNCT",
}

NEGOTIATES = (
    "Dawn/NNP/2/compound Capital/NNP/3/nsubj negotiates/VBZ/0/root "
    "with/IN/6/case its/PRP$/6/nmod:poss clients/NNS/3/obl"
)


def parsed(*sentences, entities=(), trees=(), speakers=()):
    """Each entity is its type and then its spans."""
    rows, starts = [], []
    for sentence in sentences:
        starts.append(start := len(rows))
        for form, tag, parent, relation in (word.split("/") for word in sentence.split()):
            rows.append((form, tag, start + int(parent) - 1 if int(parent) else -1, relation))
    words, tags, parents, relations = zip(*rows, strict=True)
    upos = tuple("PROPN" if tag == "NNP" else UPOS.get(tag[:2], "X") for tag in tags)
    return Document(
        id="toy",
        words=words,
        sentence_starts=tuple(starts),
        speakers=speakers,
        syntax=Syntax(xpos=tags, upos=upos, parents=parents, relations=relations, trees=trees),
        entities=tuple(tuple(Mention(*span, kind) for span in spans) for kind, *spans in entities),
    )


def training_set(*documents):
    return TrainingSet(TrainingDocument.of(document, view_of(document)) for document in documents)


def answers(system, document):
    """From each answered pronoun's word to its antecedent's span."""
    resolution = system.resolve(view_of(document))
    return {pronoun.start: antecedent.span for pronoun, antecedent in resolution.antecedents.items()}
