"""Score, compare and gate coreference resolvers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corefio import Document as Document
    from corefio import InputError as InputError
    from corefio import Mention as Mention
    from corefio import read as read
    from harness.comparison import compare as compare
    from harness.comparison import compare_systems as compare_systems
    from harness.evaluation.api import evaluate as evaluate
    from harness.gate import assert_no_regression as assert_no_regression
    from harness.gate import check as check
    from harness.resolving.resolver import Resolver as Resolver
    from harness.resolving.resolver import resolve as resolve
    from harness.response_runs import run_from_files as run_from_files
    from harness.run import Run as Run
    from scorers.api import score as score
    from scorers.resampling import Resampling as Resampling
    from scorers.scorer import InputWarning as InputWarning
    from scorers.scorer import Scorer as Scorer
    from scorers.scores import Scores as Scores
    from scorers.version import __version__ as __version__
    from systems.base import Resolution as Resolution
    from systems.base import TrainingSet as TrainingSet
    from systems.view import View as View

# Each name's module. They load on first use, so that the command line starts quickly.
_HOMES = {
    "Document": "corefio",
    "InputError": "corefio",
    "InputWarning": "scorers.scorer",
    "Mention": "corefio",
    "Resolution": "systems.base",
    "Resolver": "harness.resolving.resolver",
    "Run": "harness.run",
    "Resampling": "scorers.resampling",
    "Scorer": "scorers.scorer",
    "Scores": "scorers.scores",
    "TrainingSet": "systems.base",
    "View": "systems.view",
    "__version__": "scorers.version",
    "evaluate": "harness.evaluation.api",
    "assert_no_regression": "harness.gate",
    "check": "harness.gate",
    "compare": "harness.comparison",
    "compare_systems": "harness.comparison",
    "read": "corefio",
    "resolve": "harness.resolving.resolver",
    "run_from_files": "harness.response_runs",
    "score": "scorers.api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return list(_HOMES)
