"""Deciding which saved answers belong to a system, and whether a run takes them up.

They belong to it if the data, its name and its settings are the same. Its code may have changed, since
mending that is often what a user does before resuming.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from corefio.problems import option
from harness.evaluation.calls import Calls
from harness.evaluation.folds import Fold
from harness.evaluation.inspection import Capabilities
from harness.evaluation.ledger import Ledger
from harness.evaluation.saved_answers import SavedAnswers
from harness.loading.specs import Spec
from harness.scorers.version import __version__
from harness.storage.cache import digest_of


@dataclass
class Resuming:
    """The maker of one run's ledgers."""

    split: str
    """The fingerprint of the whole test split, so that a run can resume a trial that had --limit."""
    saves: bool
    resumes: bool
    tell: Callable[[str], None]
    """This is given what the user should know before the systems are asked."""
    _files: list[tuple[str, SavedAnswers]] = field(default_factory=list)

    def ledger(self, spec: Spec, capabilities: Capabilities, folds: Sequence[Fold], calls: Calls) -> Ledger:
        """Return the ledger of a system on these folds, with its saved answers if the run resumes."""
        views = [view for fold in folds for view in fold.views]
        if not (self.saves or self.resumes):
            return Ledger(views, calls, None)
        digests = {name: digest for fold in folds for name, digest in fold.view_digests.items()}
        saved = SavedAnswers(self._key(spec, capabilities, folds[0]), capabilities.code_digest, digests)
        self._files.append((spec.name, saved))
        ledger = Ledger(views, calls, saved)
        if self.resumes:
            ledger.resume()
            found = f"{ledger.settled} of {len(views)} documents have saved answers"
            self.tell(
                f"{spec.name}: {found if ledger.settled else 'no answers are saved'} for these settings"
            )
        else:
            saved.start_afresh()
            if saved.is_unfinished and not spec.entry:
                advice = f"{option('resume', True)} would reuse its answers"
                self.tell(f"{spec.name}: an earlier run did not finish; {advice}")
        return ledger

    def finish(self, failed: Sequence[str], is_limited: bool) -> list[str]:
        """Record that all but the failed systems finished, and return warnings on their saved answers."""
        resume = option("resume", True)
        warnings = []
        for name, saved in self._files:
            if name not in failed:
                saved.finish(is_limited)
            if saved.problem:
                warnings.append(f"{name}: its answers could not be saved for {resume}: {saved.problem}")
            if saved.resumes_other_code:
                warnings.append(f"{name}: {resume} reused answers from before its code was last changed")
        return list(dict.fromkeys(warnings))

    def _key(self, spec: Spec, capabilities: Capabilities, fold: Fold) -> str:
        parts = [
            spec.name,
            capabilities.settings_digest + capabilities.fingerprint,
            __version__ if spec.entry else "",
            self.split,
            fold.test_keys[0].id,  # which tells the folds apart
            f"{fold.settings.mentions} {fold.settings.pronoun_types} {fold.settings.syntax}",
            fold.training_digest if capabilities.learns else "",
        ]
        return digest_of(part.encode(errors="replace") for part in parts)
