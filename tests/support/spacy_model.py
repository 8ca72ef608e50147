from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def with_spacy(require):
    require(find_spec("spacy") and find_spec("en_core_web_sm"), "needs spaCy and en_core_web_sm")
