"""Loading a pretrained encoder, by its name on Hugging Face or from a folder.

Only settings, a vocabulary and safetensors weights are read, so none of the model's own code can run.
"""

import hashlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import torch
from huggingface_hub import hf_hub_download, snapshot_download
from huggingface_hub import logging as hub_logging
from tqdm.auto import tqdm
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from corefio import InputError
from harness.storage.cache import digest_of
from harness.systems.encoder.windows import WINDOW

DEVICE = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
DEFAULT_MODEL = "FacebookAI/roberta-base"
REVISIONS = {DEFAULT_MODEL: "e2da8e2f811d1448a5b465c236feacd80ffbac7b"}
"""The default encoder is fetched at the shipped head's revision, and any other at `main`."""

_WEIGHTS = "model.safetensors"
_SMALL_FILES = ["config.json", "tokenizer*.json", "special_tokens_map.json", "vocab.*", "merges.txt"]
_PROBE = (
    "Ms Okonkwo's quarrelsome neighbours reimbursed her £1,250 for the xylophone, which they had mislaid."
)
_PROBE_NUMBERS = 16
_SAFELY: dict[str, Any] = {"trust_remote_code": False, "local_files_only": True}


class _NoBar(tqdm):
    """A progress bar that is not shown, for steps that take a moment and are repeated at every start."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options | {"disable": True})


class Pretrained:
    """The first `layers` layers of an encoder. Nothing is fetched or read until it is needed."""

    def __init__(self, name: str, revision: str | None, layers: int) -> None:
        self.name, self.layers = name, layers
        self._revision = revision or REVISIONS.get(name)
        self._is_folder = Path(name).expanduser().is_dir()

    @property
    def is_pinned(self) -> bool:
        """Whether the files are settled, by a folder or a revision, and not left to whoever owns the name."""
        return self._is_folder or self._revision is not None

    @cached_property
    def folder(self) -> Path:
        """The folder with the encoder's files, which are downloaded unless they are here already."""
        if self._is_folder:
            return Path(self.name).expanduser()
        fix = "check the name and the network, or give a folder that holds it: --set encoder.model=FOLDER"
        with self._explaining("is not a folder here, and cannot be downloaded", fix):
            folder = Path(hf_hub_download(self.name, _WEIGHTS, revision=self._revision)).parent
            snapshot_download(self.name, revision=folder.name, allow_patterns=_SMALL_FILES, tqdm_class=_NoBar)
        return folder

    @property
    def revision(self) -> str | None:
        """The commit that was fetched, which names its folder. A user's own folder has none."""
        return None if self._is_folder else self.folder.name

    @cached_property
    def checksum(self) -> str:
        """The SHA-256 of the weights, which identifies the encoder wherever it came from."""
        with self._reading(), (self.folder / _WEIGHTS).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all that is read, since a folder's settings or vocabulary can be edited too."""
        with self._reading():
            files = sorted(file for pattern in _SMALL_FILES for file in self.folder.glob(pattern))
            return digest_of([self.checksum.encode(), *(file.read_bytes() for file in files)])

    @cached_property
    def tokenizer(self) -> Any:
        """The tokenizer, which cuts a text into the pieces that the encoder knows."""
        with self._reading():
            tokenizer = AutoTokenizer.from_pretrained(self.folder, **_SAFELY)
            if len(tokenizer("")["input_ids"]) != 2:
                raise ValueError("it does not mark the start and the end of a text")
            if len(tokenizer) <= len(tokenizer.all_special_ids):
                raise ValueError("its vocabulary is missing")
        return tokenizer

    @cached_property
    def network(self) -> Any:
        """The network, on a GPU if there is one."""
        with self._reading():
            config = AutoConfig.from_pretrained(self.folder, **_SAFELY)
            if config.is_encoder_decoder:
                raise ValueError("it has a decoder too")
            if getattr(config, "max_position_embeddings", WINDOW) < WINDOW:
                raise ValueError(f"it reads fewer than {WINDOW} pieces at once")
            if len(self.tokenizer) > config.vocab_size:
                raise ValueError("its tokenizer belongs to another model")
            config.num_hidden_layers = min(self.layers, config.num_hidden_layers)
            config.transformers_weights = _WEIGHTS  # or the configuration could name another file
            network, loading = AutoModel.from_pretrained(
                self.folder,
                config=config,
                use_safetensors=True,
                attn_implementation="eager",  # the others do not give the attention's weights
                dtype=torch.float32,
                output_loading_info=True,
                **_SAFELY,
            )
            # transformers fills a missing weight with random numbers. Only the pooler is never used.
            if missing := [name for name in loading["missing_keys"] if not name.startswith("pooler.")]:
                raise ValueError(f"{_WEIGHTS} lacks {min(missing)}")
        return network.eval().to(DEVICE)

    def vocabulary(self) -> str:
        """Return a digest of the tokenizer's pieces and their numbers."""
        return digest_of([msgspec.json.encode(self.tokenizer.get_vocab(), order="sorted")])

    def probe(self) -> list[float]:
        """Return a few numbers of what the encoder makes of a fixed sentence.

        They move if the same weights are run otherwise: with other layers, settings or word pieces.
        """
        pieces = torch.tensor([self.tokenizer(_PROBE)["input_ids"]], device=DEVICE)
        with torch.inference_mode():
            vectors = self.network(pieces).last_hidden_state[0]
        return [round(number, 3) for number in vectors.mean(dim=0)[:_PROBE_NUMBERS].tolist()]

    def _reading(self) -> AbstractContextManager[None]:
        return self._explaining("cannot be read", f"use one like BERT, with its tokenizer and {_WEIGHTS}")

    @contextmanager
    def _explaining(self, trouble: str, fix: str) -> Iterator[None]:
        """Report a failure in the block as one message, and mute reports of retries and unused layers."""
        verbosities = {library: library.get_verbosity() for library in (logging, hub_logging)}
        for library in verbosities:
            library.set_verbosity_error()
        hook = logging.set_tqdm_hook(lambda _, arguments, options: _NoBar(*arguments, **options))
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            why = str(error).partition("\n")[0].partition(". ")[0][:200]
            raise InputError(f"the encoder {self.name} {trouble}: {why}", fix) from error
        finally:
            for library, verbosity in verbosities.items():
                library.set_verbosity(verbosity)
            logging.set_tqdm_hook(hook)
