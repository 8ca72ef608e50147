"""Score, compare and gate coreference resolvers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corefio import Document as Document
    from corefio import InputError as InputError
    from corefio import Mention as Mention
    from corefio import read as read
    from harness.evaluation.api import evaluate as evaluate
    from harness.findings.comparison import compare as compare
    from harness.findings.comparison import compare_systems as compare_systems
    from harness.gate.accepting import accept as accept
    from harness.gate.checking import assert_no_regression as assert_no_regression
    from harness.gate.checking import check as check
    from harness.runs.from_files import run_from_files as run_from_files
    from harness.runs.run import Run as Run
    from harness.scorers.api import score as score
    from harness.scorers.scorer import InputWarning as InputWarning
    from harness.scorers.scorer import Scorer as Scorer
    from harness.scorers.scores import Scores as Scores
    from harness.scorers.stats.resampling import Resampling as Resampling
    from harness.scorers.version import __version__ as __version__
    from harness.systems.base import Resolution as Resolution
    from harness.systems.base import TrainingSet as TrainingSet
    from harness.systems.view import View as View
    from harness.text.resolver import Resolver as Resolver
    from harness.text.resolver import resolve as resolve

# Each name's module. They load on first use, so that the command line starts quickly.
_HOMES = {
    "Document": "corefio",
    "InputError": "corefio",
    "InputWarning": "harness.scorers.scorer",
    "Mention": "corefio",
    "Resolution": "harness.systems.base",
    "Resolver": "harness.text.resolver",
    "Run": "harness.runs.run",
    "Resampling": "harness.scorers.stats.resampling",
    "Scorer": "harness.scorers.scorer",
    "Scores": "harness.scorers.scores",
    "TrainingSet": "harness.systems.base",
    "View": "harness.systems.view",
    "__version__": "harness.scorers.version",
    "evaluate": "harness.evaluation.api",
    "accept": "harness.gate.accepting",
    "assert_no_regression": "harness.gate.checking",
    "check": "harness.gate.checking",
    "compare": "harness.findings.comparison",
    "compare_systems": "harness.findings.comparison",
    "read": "corefio",
    "resolve": "harness.text.resolver",
    "run_from_files": "harness.runs.from_files",
    "score": "harness.scorers.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(_HOMES)
