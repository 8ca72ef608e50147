"""Loading an encoder, and the one message for each way in which that fails."""

import hashlib
import json
import logging
import shutil

import pytest

from corefio import InputError
from tests.support.tiny_encoder import LAYERS, save_tiny_encoder

pytestmark = pytest.mark.xdist_group("encoder")


@pytest.fixture
def folder(folders, tmp_path):
    return shutil.copytree(folders["roberta"], tmp_path / "encoder")


@pytest.fixture
def load(neural, folder):
    def load(name=folder, layers=8):
        encoder = neural.pretrained.Pretrained(str(name), None, layers)
        assert encoder.checksum and encoder.tokenizer and encoder.network
        return encoder

    return load


def configure(folder, **settings):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | settings))


def without_weights(folder, part):
    from safetensors.numpy import load, save

    file = folder / "model.safetensors"
    weights = load(file.read_bytes())
    file.write_bytes(save({name: values for name, values in weights.items() if part not in name}))


def only_pickled(folder):
    import torch
    from safetensors.torch import load

    torch.save(load((folder / "model.safetensors").read_bytes()), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()


@pytest.mark.parametrize("layers", [1, 2, 8])
def test_a_folder_is_known_by_its_weights_and_gives_its_first_layers_in_silence(load, folder, layers, capfd):
    without_weights(folder, "pooler")  # as in roberta-base
    encoder = load(layers=layers)
    assert encoder.checksum == hashlib.sha256((folder / "model.safetensors").read_bytes()).hexdigest()
    assert encoder.revision is None and not encoder.network.training
    assert len(encoder.network.encoder.layer) == min(layers, LAYERS)
    assert capfd.readouterr() == ("", "")


FAULTS = {
    "model.safetensors": only_pickled,
    "lacks encoder.layer.1": lambda folder: without_weights(folder, "layer.1"),
    "header": lambda folder: (folder / "model.safetensors").write_text("version 1 of a pointer to a file"),
    "vocabulary is missing": lambda folder: [file.unlink() for file in folder.glob("tokenizer*")],
    "Unrecognized model": lambda folder: (folder / "config.json").unlink(),
    "fewer than 384 pieces": lambda folder: save_tiny_encoder(folder, max_position_embeddings=130),
    "belongs to another model": lambda folder: save_tiny_encoder(folder, vocab_size=300),
    "has a decoder": lambda folder: configure(folder, is_encoder_decoder=True),
    "mismatched": lambda folder: configure(folder, intermediate_size=4),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_an_unusable_folder_is_refused(load, folder, cause):
    FAULTS[cause](folder)
    with pytest.raises(InputError, match=f"cannot be read: .*{cause}"):
        load()


def test_a_folders_own_code_is_not_run(load, folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    configure(folder, model_type="own", auto_map={"AutoConfig": "own.Config", "AutoModel": "own.Model"})
    with pytest.raises(InputError, match="custom code"):
        load()
    assert not (folder / "ran").exists()


def test_the_configuration_cannot_put_a_pickle_in_the_place_of_the_weights(load, folder, pretrained):
    import torch

    weights = pretrained["roberta"].network.state_dict()
    torch.save({name: values + 1 for name, values in weights.items()}, folder / "adapter_model.bin")
    configure(folder, transformers_weights="adapter_model.bin")
    assert all(torch.equal(values, weights[name]) for name, values in load().network.state_dict().items())


@pytest.mark.parametrize("name", ["FacebookAI/roberta-base", "./no/such/folder"])
def test_without_a_network_the_message_says_what_to_do(load, name, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(InputError, match="is not a folder here, and cannot be downloaded") as caught:
        load(name)
    assert "--set encoder.model=FOLDER" in caught.value.fix


def test_the_hubs_retries_are_not_reported(neural, load, monkeypatch):
    log, heard = logging.getLogger("huggingface_hub.utils._http"), []

    def download(*arguments, **options):
        heard.append(log.isEnabledFor(logging.WARNING))
        raise ConnectionError("Connection refused. And much more.")

    monkeypatch.setattr(neural.pretrained, "hf_hub_download", download)
    with pytest.raises(InputError) as caught:
        load("someone/encoder")
    assert caught.value.cause.endswith(": Connection refused")
    assert heard == [False] and log.isEnabledFor(logging.WARNING)
