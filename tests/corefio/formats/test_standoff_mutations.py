"""Whatever is done to a file, a reader ends in sound documents or an InputError."""

import random
import re
from contextlib import suppress

import pytest

from corefio import InputError
from corefio.reading import stream
from corefio.syntax.treebank import with_dependencies
from corefio.validation import validate
from corefio.writing import WRITERS, write
from tests.support.standoff_samples import ALL_SAMPLES, save

ROUNDS = 120
ODD_PIECES = [*'\t\n |()[]<>"#*_-.=;\\\0²', "", "0", "-1", "99", "9" * 5000, "1.1", "##", "٣", "\u2028"]


def mutate(text, generator):
    pieces = generator.choice([text.splitlines(keepends=True), re.findall(r"\w+|\W", text)]) or [""]
    at = generator.randrange(len(pieces))
    other = generator.choice(generator.choice([pieces, ODD_PIECES]))
    pieces[at:] = generator.choice(
        [pieces[at + 1 :], [other, *pieces[at:]], [other, *pieces[at + 1 :]], [other, *pieces[at + 1 :]], []]
    )
    return "".join(pieces)


def use(path, format, target):
    """Do with a file all that the commands do."""
    findings = validate(path, format)
    try:
        documents = list(map(with_dependencies, stream(path, format)))
    except InputError:
        assert findings.faults
        return
    for document in documents:
        assert len(document.space_after) in (0, len(document.words))
        assert len(document.syntax.parents) in (0, len(document.words))
        for mention in document.mentions:
            assert 0 <= mention.start <= mention.end
            assert mention.ace or mention.end < len(document.words)
    with suppress(InputError):
        write(documents, path.with_name("written"), target)


@pytest.mark.parametrize("sample", ALL_SAMPLES)
def test_a_mutated_file_gives_documents_or_an_input_error(tmp_path, sample):
    generator = random.Random(sample)
    for _ in range(ROUNDS):
        files = dict(ALL_SAMPLES[sample])
        for name in generator.choices(list(files), k=generator.randint(1, 3)):
            files[name] = mutate(files[name], generator)
        use(save(tmp_path, files), sample.split()[0], generator.choice(list(WRITERS)))
