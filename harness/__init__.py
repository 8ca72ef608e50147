"""Score, compare and gate coreference resolvers.

The names in `__all__` are the public API. The modules that define them may move between versions.

Example:
    The key links three mentions, each given by its first and last word, and the response links two of them.

    >>> import harness
    >>> scores = harness.score([[(0, 1), (5, 5), (9, 9)]], [[(0, 1), (5, 5)]])
    >>> scores["muc"]["recall"]
    50.0
"""

from importlib import import_module
from typing import TYPE_CHECKING

# Each public name is imported from its module on first use, so that the command line starts quickly.
_HOMES = {
    # Documents, and their files
    "Document": "corefio",
    "Mention": "corefio",
    "Entity": "corefio",
    "read": "harness.inputs.paths",
    "write": "harness.converting.in_memory",
    "convert": "harness.converting",
    "Content": "corefio.formats.common.losses",
    # Faulty and doubtful input
    "InputError": "corefio",
    "InputWarning": "harness.scorers.scorer",
    "Notice": "corefio.problems",
    # Scoring
    "score": "harness.scoring",
    "Scorer": "harness.scorers.scorer",
    "Scores": "harness.scorers.scores",
    "choose_protocol": "harness.scorers.protocol",
    "ScoringProtocol": "harness.scorers.protocol",
    # Error analysis
    "errors": "harness.findings.api",
    "diff": "harness.findings.api",
    "Diff": "harness.scorers.analysis",
    "analyse": "harness.scorers.analysis",
    "Analysis": "harness.scorers.analysis",
    # Significance tests
    "compare": "harness.comparing.api",
    "compare_systems": "harness.comparing.api",
    "Comparisons": "harness.comparing.result",
    "Resampling": "harness.scorers.stats.resampling",
    # Runs
    "evaluate": "harness.evaluation.api",
    "run_from_files": "harness.runs.from_files",
    "ScoredFiles": "harness.runs.from_files",
    "Run": "harness.runs.run",
    "export": "harness.converting.exporting",
    "Store": "harness.runs.store",
    # The regression gate
    "check": "harness.gate.checking",
    "assert_no_regression": "harness.gate.checking",
    "accept": "harness.gate.accepting",
    "Tolerances": "harness.gate.tolerances",
    "Verdict": "harness.gate.verdict",
    # Writing a system
    "View": "harness.systems.view",
    "Resolution": "harness.systems.base",
    "TrainingSet": "harness.systems.base",
    "TrainingDocument": "harness.systems.base",
    # Resolving plain text
    "resolve": "harness.text.resolver",
    "Resolver": "harness.text.resolver",
    "ResolvedText": "harness.text.resolver",
    # The version
    "__version__": "harness.scorers.version",
}

if TYPE_CHECKING:  # Editors and type checkers need the same names as plain imports.
    from corefio import Document as Document
    from corefio import Entity as Entity
    from corefio import InputError as InputError
    from corefio import Mention as Mention
    from corefio.formats.common.losses import Content as Content
    from corefio.problems import Notice as Notice
    from harness.comparing.api import compare as compare
    from harness.comparing.api import compare_systems as compare_systems
    from harness.comparing.result import Comparisons as Comparisons
    from harness.converting import convert as convert
    from harness.converting.exporting import export as export
    from harness.converting.in_memory import write as write
    from harness.evaluation.api import evaluate as evaluate
    from harness.findings.api import diff as diff
    from harness.findings.api import errors as errors
    from harness.gate.accepting import accept as accept
    from harness.gate.checking import assert_no_regression as assert_no_regression
    from harness.gate.checking import check as check
    from harness.gate.tolerances import Tolerances as Tolerances
    from harness.gate.verdict import Verdict as Verdict
    from harness.inputs.paths import read as read
    from harness.runs.from_files import ScoredFiles as ScoredFiles
    from harness.runs.from_files import run_from_files as run_from_files
    from harness.runs.run import Run as Run
    from harness.runs.store import Store as Store
    from harness.scorers.analysis import Analysis as Analysis
    from harness.scorers.analysis import Diff as Diff
    from harness.scorers.analysis import analyse as analyse
    from harness.scorers.protocol import ScoringProtocol as ScoringProtocol
    from harness.scorers.protocol import choose_protocol as choose_protocol
    from harness.scorers.scorer import InputWarning as InputWarning
    from harness.scorers.scorer import Scorer as Scorer
    from harness.scorers.scores import Scores as Scores
    from harness.scorers.stats.resampling import Resampling as Resampling
    from harness.scorers.version import __version__ as __version__
    from harness.scoring import score as score
    from harness.systems.base import Resolution as Resolution
    from harness.systems.base import TrainingDocument as TrainingDocument
    from harness.systems.base import TrainingSet as TrainingSet
    from harness.systems.view import View as View
    from harness.text.resolver import ResolvedText as ResolvedText
    from harness.text.resolver import Resolver as Resolver
    from harness.text.resolver import resolve as resolve
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_HOMES[name]), name)  # Later uses find it at once.
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
