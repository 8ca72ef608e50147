"""What the encoder makes of a text: a vector for each word, and the attention between words.

A text is encoded window by window, and each window gives a passage. Passages are cached by their text and
the encoder, so they hold nothing that depends on mentions or syntax.
"""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

import numpy as np
import torch
from numpy.typing import NDArray

from harness.storage.cache import Cache, digest_of
from harness.storage.gzipped_json import UnreadableFile
from harness.systems.encoder.pretrained import DEVICE, Pretrained
from harness.systems.encoder.windows import Window, windows_of
from harness.systems.progress import tracked
from harness.systems.view import View

Vectors = NDArray[np.float16]
Attention = NDArray[np.uint8]

PARTNERS = 32
"""Each word's attention is kept for this many earlier words: those with which it has the most."""
ATTENTION_LAYERS = 6
"""Attention is taken from this many of the top layers. That of the lowest says little of coreference."""
_FAINTEST = 1e-4
"""Attention is kept as one byte, on a logarithmic scale from this weight up to 1."""
CACHE_SIZE = 8 * 2**30
"""Past this many bytes, the passages that have been unused for longest are deleted."""
_FORMAT = b"1"
"""Change this whenever a window would give another passage, so that cached ones are passed over."""


class Passage(NamedTuple):
    """The encoding of a window's own words. Each array has a row for each of them."""

    vectors: Vectors
    """A word has three vectors: from a low layer, a middle one and the top one."""
    distances: NDArray[np.int16]
    """This is how many words back each of the word's partners stands. It is 0 where there are too few."""
    attention: Attention
    """For each partner, this is every head's attention from the word to it, and then from it to the word."""


class PassageEncoder:
    """Encodes texts with one pretrained encoder, and keeps the passages on disk if `cached`."""

    def __init__(self, pretrained: Pretrained, cached: bool) -> None:
        self._pretrained = pretrained
        self._cache = _PassageCache() if cached else None

    def passages(self, view: View) -> Iterator[tuple[range, Passage]]:
        """Yield the passages of a text in turn, each after its words, so that a book is never held whole."""
        for window in tracked(windows_of(view, self._pretrained.tokenizer), "Encoding"):
            yield window.words, self._passage(window)

    def _passage(self, window: Window) -> Passage:
        if self._cache is None:
            return encode(window, self._pretrained.network)
        encoder = f"{self._pretrained.fingerprint} {self._pretrained.layers} {len(window.words)}".encode()
        key = digest_of([_FORMAT, encoder, *(part.tobytes() for part in window[1:])])
        passage = self._cache.load(key)
        if passage is None:
            passage = encode(window, self._pretrained.network)
            self._cache.save(key, passage)
        return passage


def encode(window: Window, network: Any) -> Passage:
    """Run the encoder on a window."""
    pieces, firsts, lasts = (torch.from_numpy(part).to(DEVICE) for part in window[1:])
    with torch.inference_mode():
        output = network(pieces[None], output_hidden_states=True, output_attentions=True)
    places = torch.arange(len(pieces), device=DEVICE)
    in_word = ((firsts[:, None] <= places) & (places <= lasts[:, None])).float()
    own = torch.arange(len(firsts) - len(window.words), len(firsts), device=DEVICE)

    top = len(output.hidden_states) - 1
    states = torch.stack([output.hidden_states[layer][0] for layer in (top // 4, top * 5 // 8, top)], dim=1)
    means = in_word[own] / in_word[own].sum(dim=1, keepdim=True)
    vectors = torch.tensordot(means, states, dims=1)

    layers = [attention[0] for attention in output.attentions[-ATTENTION_LAYERS:]]
    strongest = torch.stack([heads.amax(dim=0) for heads in layers]).amax(dim=0)
    partners = _partners(strongest[firsts] @ in_word.T, own)

    def paid(words: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        """Return each head's attention from the words to the first or the last piece of the targets."""
        cells = firsts[words] * len(pieces) + torch.stack([firsts[targets], lasts[targets]])
        taken = [heads.flatten(1).gather(1, cells.flatten().expand(len(heads), -1)) for heads in layers]
        return torch.cat(taken).unflatten(1, cells.shape).amax(dim=1)

    weights = torch.cat([paid(own[:, None], partners), paid(partners, own[:, None])]).permute(1, 2, 0)
    levels = 255 * (1 - weights.clamp(_FAINTEST, 1).log() / np.log(_FAINTEST))
    return Passage(
        vectors.half().cpu().numpy(),
        (own[:, None] - partners).clamp(min=0).short().cpu().numpy(),
        levels.round().byte().contiguous().cpu().numpy(),
    )


def _partners(strongest: torch.Tensor, own: torch.Tensor) -> torch.Tensor:
    """Return each own word's partners, given the strongest attention from each word to each other."""
    earlier = torch.maximum(strongest, strongest.T).tril(-1)[own]
    return earlier.topk(min(PARTNERS, len(strongest)), dim=1).indices


class _PassageCache(Cache[Passage]):
    """Passages as NumPy archives, whose checksums tell a damaged one."""

    suffix = ".cached.npz"

    def __init__(self) -> None:
        super().__init__("vectors", Passage)
        self._room = 0

    def save(self, key: str, value: Passage) -> None:
        """Keep a passage. Room is made for many at once, since that means listing them all."""
        size = sum(part.nbytes for part in value) + 1000  # with the archive's headers
        if self._room < size:
            self._room = CACHE_SIZE // 50
            self.prune(CACHE_SIZE - self._room)
        self._room -= size
        super().save(key, value)

    def read(self, file: Path) -> Passage:
        """Return the passage in a file."""
        try:
            # NumPy would believe an array's header before the checksum is compared, so each is read whole.
            with ZipFile(file) as archive:
                parts = [archive.read(f"{name}.npy") for name in Passage._fields]
            return Passage(*(np.load(BytesIO(part), allow_pickle=False) for part in parts))
        except Exception as error:  # zipfile raises errors of many kinds
            raise UnreadableFile(str(error)) from error

    def write(self, file: Path, value: Passage) -> None:
        """Write a passage to a file."""
        with file.open("wb") as stream:
            np.savez(stream, **value._asdict())
