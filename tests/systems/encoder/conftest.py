"""PyTorch is slow to import, so these tests share one process, and import it only once one of them runs."""

import json
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from corefio import InputError
from harness.systems import TrainingDocument, TrainingSet
from harness.systems.view import view_with
from tests.support.pairwise import sample
from tests.support.tiny_encoder import save_tiny_encoder


@pytest.fixture(scope="package", autouse=True)
def neural(require):
    """The modules of the encoder by their last names, with PyTorch on one thread."""
    require(find_spec("torch") and find_spec("transformers"), "needs the extra neural")
    import torch

    names = ("networks", "passages", "pretrained", "reading", "slots", "system", "windows")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield SimpleNamespace(**{name: import_module(f"harness.systems.encoder.{name}") for name in names})
    torch.set_num_threads(threads)


@pytest.fixture(scope="package")
def folders(neural, tmp_path_factory):
    """A tiny encoder of each kind."""
    return {kind: save_tiny_encoder(tmp_path_factory.mktemp(kind), kind) for kind in ("roberta", "bert")}


@pytest.fixture(scope="package")
def pretrained(neural, folders):
    return {kind: neural.pretrained.Pretrained(str(folder), None, 8) for kind, folder in folders.items()}


@pytest.fixture(scope="package")
def new_encoder(neural, folders):
    """Makes the system on the tiny RoBERTa, with settings that train quickly."""
    quick = {"model": str(folders["roberta"]), "folds": 2, "epochs": 1, "cache": False}
    return lambda **settings: neural.system.Encoder(**quick | settings)


@pytest.fixture(scope="package")
def trained(neural, new_encoder):
    """Trains the system for a few steps, with the documents' mentions shown to it or hidden."""

    def train(documents, mentions="gold", steps=6, **settings):
        if mentions == "none":
            documents = [TrainingDocument.of(each, view_with(each, ())) for each in documents]
        system = new_encoder(**settings)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(neural.networks, "_LEAST_STEPS", steps)
            system.fit(TrainingSet(documents))
        return system

    return train


@pytest.fixture(scope="package")
def systems(trained):
    """One system that was trained on gold mentions, and one that finds its own."""
    return {mentions: trained(sample("train", 4), mentions, steps=30) for mentions in ("gold", "none")}


@pytest.fixture
def state(systems):
    return json.loads(json.dumps(systems["none"].state()))


@pytest.fixture(scope="package")
def roberta(neural, require):
    """The default encoder, which is downloaded if it is not here."""
    encoder = neural.pretrained.Pretrained(neural.pretrained.DEFAULT_MODEL, None, 2)
    try:
        assert encoder.folder.is_dir()
    except InputError as error:
        require(False, f"needs a download: {error.cause}")
    return encoder
