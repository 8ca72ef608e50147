"""What the head and the mention finder share: their inputs' scale, their training and their saved form."""

import base64
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn

from harness.systems.encoder.passages import Vectors
from harness.systems.encoder.pretrained import DEVICE
from harness.systems.learning.folds import without
from harness.systems.progress import tracked

Example = TypeVar("Example")
Network = TypeVar("Network", bound=nn.Module)

_RATE = 4e-3
_WEIGHT_DECAY = 0.3
_LEAST_STEPS = 60
"""A small corpus is gone through more often, until training has taken about this many steps."""


def tensor(array: Any) -> Tensor:
    """Return an array as a tensor on the device that the networks run on."""
    return torch.as_tensor(array, device=DEVICE)


def mean_of(outputs: Iterable[Tensor]) -> Tensor:
    """Return the average of what several networks say."""
    return torch.stack(list(outputs)).mean(dim=0)


class Dropout(nn.Dropout):
    """Dropout by uniform random numbers, which a CPU draws far faster than PyTorch's own coin tosses."""

    def forward(self, values: Tensor) -> Tensor:
        """Return the values, with some of them at 0 while training."""
        if not self.training:
            return values
        return values * torch.rand_like(values).gt_(self.p).div_(1 - self.p)


class Scale(nn.Module):
    """Standardises the encoder's vectors, in which a few dimensions are far larger than the rest."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
        self.mean = nn.Buffer(torch.zeros(3, size))
        self.deviation = nn.Buffer(torch.ones(3, size))

    @classmethod
    def of(cls, passages: Iterable[Vectors]) -> "Scale":
        """Return the scale of some passages' vectors, judged from every tenth word."""
        sample = torch.from_numpy(np.concatenate([vectors[::10] for vectors in passages])).float()
        scale = cls(sample.shape[-1])
        scale.mean, scale.deviation = sample.mean(dim=0), sample.std(dim=0, correction=0).clamp(min=0.01)
        return _finished(scale)

    def forward(self, vectors: Vectors) -> Tensor:
        """Return words' vectors with a mean of 0 and a deviation of 1 in each dimension."""
        return (tensor(vectors) - self.mean) / self.deviation


def fit_folds(
    fit: Callable[[list[Example], int, int], Network],
    documents: Sequence[list[Example]],
    folds: int,
    epochs: int,
    title: str,
) -> tuple[list[Network], list[Network]]:
    """Return a network trained without each fold, and for each document the one that never saw it.

    `fit` takes examples, epochs and a seed. A single document has to be trained on, for want of another.
    """
    networks = []
    for fold in tracked(range(min(folds, len(documents))), title):
        others = without(documents, range(fold, len(documents), folds)) or documents
        networks.append(fit(list(chain.from_iterable(others)), epochs, fold))
    return networks, [networks[index % folds] for index in range(len(documents))]


def trained(
    build: Callable[[], Network],
    examples: Sequence[Example],
    loss: Callable[[Network, Example], Tensor],
    *,
    epochs: int,
    seed: int,
) -> Network:
    """Build a network and train it with AdamW, on one example a step. The learning rate rises, then falls."""
    epochs = max(epochs, _LEAST_STEPS // len(examples))
    shuffler = np.random.default_rng(seed)
    order = np.concatenate([shuffler.permutation(len(examples)) for _ in range(epochs)]).tolist()
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        network: Network = build().to(DEVICE)
        optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(20 * (step + 1) / len(order), 1 - step / len(order))
        )
        for index in tracked(order, "Steps"):
            optimizer.zero_grad()
            loss(network, examples[index]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 100)
            optimizer.step()
            schedule.step()
    return _finished(network)


def state_of(network: nn.Module) -> str:
    """Return a network's weights as text: safetensors of 16-bit numbers, in Base64."""
    weights = {name: values.half().cpu().contiguous() for name, values in network.state_dict().items()}
    return base64.b64encode(safetensors.torch.save(weights)).decode()


def restored(build: Callable[[], Network], state: str) -> Network:
    """Build a network with the weights that `state_of` saved."""
    # It is built empty, so that wrong sizes in a damaged file take no memory before they are found out.
    with torch.device("meta"):
        network = build()
    network.load_state_dict(safetensors.torch.load(base64.b64decode(state)), assign=True)
    return _finished(network)


def _finished(network: Network) -> Network:
    """Return a network ready for use, rounded as it will be saved, so that saving changes no answer."""
    network.half().float().to(DEVICE).eval().requires_grad_(False)
    return network
