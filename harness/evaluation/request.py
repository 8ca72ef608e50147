"""What a user asks of an evaluation, and the checks that need no data."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, cast, get_args

from corefio import InputError
from corefio.files.output import PathLike
from corefio.problems import option
from harness.corpora import Corpus
from harness.corpora.manifest import SyntaxSource
from harness.evaluation.splits import Split, chosen_folds, corpus_side, file_side, pinned_side
from harness.scorers.protocol import Options

ShownMentions = Literal["gold", "predicted", "none"]
PronounTypes = Literal["hidden", "gold"]

DEFAULT_CORPUS = "sample"


@dataclass(frozen=True, kw_only=True)
class Request:
    """The options of `harness evaluate` that decide the result. `harness.evaluate` describes each.

    None leaves a choice to the corpus. The files `train` and `test` each replace one of its splits.
    """

    corpus: Corpus
    split: str | None = None
    fold: int | str | None = None
    train: PathLike | None = None
    test: PathLike | None = None
    limit: int | None = None
    mentions: ShownMentions | None = None
    pronoun_types: PronounTypes = "hidden"
    syntax: SyntaxSource | None = None
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    scoring: Options

    @classmethod
    def of(
        cls, *, corpus: str | None = None, settings: Mapping[str, Any] | None = None, **options: Any
    ) -> "Request":
        """Return the checked request. The options that are not fields of this class are for scoring."""
        named = {item.name: options.pop(item.name) for item in fields(cls) if item.name in options}
        request = cls(
            corpus=Corpus.named(corpus or DEFAULT_CORPUS),
            settings=settings or {},
            scoring=cast(Options, options),
            **named,
        )
        request._check_documents()
        request._check_choices()
        return request

    @property
    def folds(self) -> range:
        """The numbers of the corpus's folds that are evaluated."""
        return chosen_folds(self.corpus, self.fold)

    @property
    def chosen_mentions(self) -> ShownMentions:
        """Whose mentions the systems are shown: the key's, the detector's or none."""
        return self.mentions or self._default_mentions

    @property
    def chosen_syntax(self) -> SyntaxSource | None:
        """The syntax that the user or the corpus asks for. With None, the documents decide."""
        uses_corpus = not (self.train and self.test)
        if self.syntax is None and uses_corpus and self.corpus.manifest.syntax == "spacy":
            return "spacy"
        return self.syntax

    def read_test(self) -> Split:
        """Read the documents to test on."""
        if self.test:
            return file_side(self.test)
        return corpus_side(self.corpus, self.split or "test", self.folds)

    def read_training(self) -> Split:
        """Read the documents to train on. A corpus that only tests borrows another's."""
        if self.train:
            return file_side(self.train)
        if lender := self.corpus.manifest.trains_on:
            return corpus_side(Corpus.named(lender), "train", range(1))
        # Beside the user's test files the split must be read, since their texts and labels are compared.
        is_published = self.corpus.manifest.sources and not self.test
        return (pinned_side if is_published else corpus_side)(self.corpus, "train", self.folds)

    @property
    def _default_mentions(self) -> ShownMentions:
        return "gold" if self.test else self.corpus.manifest.mentions

    def _check_documents(self) -> None:
        pools_folds = len(self.folds) > 1
        if self.split and self.test:
            cause = f"{option('split')} and {option('test')} both name the test documents"
            raise InputError(cause, "leave out one", os.fspath(self.test))
        if self.split == "train" and not self.train:
            raise InputError("the systems train on the split train", "test on dev or test")
        if self.limit is not None and self.limit < 1:
            raise InputError(f"the limit cannot be {self.limit} documents", "give a number from 1")
        if pools_folds and (self.train or self.test):
            raise InputError("all folds cannot be pooled with your own files", "choose one fold")

    def _check_choices(self) -> None:
        for value, choices in (
            (self.mentions, get_args(ShownMentions)),
            (self.pronoun_types, get_args(PronounTypes)),
            (self.syntax, get_args(SyntaxSource)),
        ):
            if value is not None and value not in choices:
                raise InputError(f"{value!r} is not a choice here", f"use {' or '.join(choices)}")
        if self.chosen_mentions == "gold" and self._default_mentions != "gold":
            cause = f"the gold mentions of {self.corpus.name} give the answers away"
            raise InputError(cause, f"use {option('mentions', 'predicted')} or {option('mentions', 'none')}")
        if self.chosen_mentions != "gold" and self.pronoun_types == "gold":
            absent = (
                "predicted mentions have"
                if self.chosen_mentions == "predicted"
                else f"{option('mentions', 'none')} has"
            )
            raise InputError(f"{absent} no gold types", f"leave out {option('pronoun_types', 'gold')}")
