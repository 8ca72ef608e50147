"""A stand-in for `encoder`, which keeps its contract with the harness and needs no PyTorch."""

from dataclasses import dataclass
from pathlib import Path

import pytest

from corefio import InputError, Mention
from harness.systems.base import Resolution
from harness.systems.progress import tracked
from harness.systems.registry import SYSTEMS


@dataclass
class Capitals:
    """It links mentions that are spelled alike. The mentions that it finds are capitalised words."""

    model: str = "published"
    cache: bool = True

    def fingerprint(self):
        if self.model == "unknown":
            raise InputError("no encoder has this name", "check the name")
        return Path(self.model).read_text() if Path(self.model).is_file() else ""

    def fit(self, documents):
        self._load()
        for _ in tracked(range(2), "Training"):
            shown = sum(len(document.view.mentions) for document in tracked(documents, "Encoding"))
        self.learned = {"shown": shown, "gold": sum(len(document.mentions) for document in documents)}

    def state(self):
        return self.learned

    def restore(self, state):
        self.learned = state

    def describe(self):
        return self.learned

    def resolve(self, view):
        self._load()
        if self.model == "offline later":
            raise InputError("the encoder cannot be downloaded", "connect")
        mentions = view.mentions or [
            Mention(at, at, "cached" if self.cache else self.model)
            for at, word in enumerate(tracked(view.words, "Encoding"))
            if word.istitle()
        ]
        entities = {}
        for mention in mentions:
            entities.setdefault(view.words[mention.start : mention.end + 1], []).append(mention)
        return Resolution(entities=list(entities.values()), tallies={"shown": len(view.mentions)})

    def _load(self):
        if self.model == "offline":
            raise InputError("the encoder cannot be downloaded", "connect")


@pytest.fixture
def fake_encoder(monkeypatch, tmp_path):
    """The stand-in is copied to where worker processes can import it too."""
    (tmp_path / "stand-in").mkdir()
    (tmp_path / "stand-in/capitals.py").write_text(Path(__file__).read_text())
    monkeypatch.syspath_prepend(tmp_path / "stand-in")
    monkeypatch.setitem(SYSTEMS, "encoder", SYSTEMS["encoder"]._replace(path="capitals:Capitals"))
