"""What undermines a run's scores, and so has to be read before any conclusion that is drawn from them."""

from collections.abc import Collection

from harness.reports.runs import footnotes
from harness.runs.run import Run
from harness.scorers.notices import UNANSWERED


def caveats(run: Run, documents: Collection[str]) -> list[str]:
    """Return a sentence for each reason to doubt the scores on these documents of the run."""
    found = [
        f"Partial run: {system} did not finish ({error})."
        if system in run.partial
        else f"{system} crashed, and has no scores: {error}"
        for system, error in run.failures.items()
    ]
    if whole := run.corpus.limited_from:
        found.append(
            f"Limited run: only the first {run.corpus.documents:,} of {whole:,} documents are scored."
        )
    shown = set(documents)
    for name, system in run.systems.items():
        unanswered = len(shown.intersection(system.unanswered))
        if unanswered:
            found.append(
                f"{name} has no response for {unanswered:,} of {len(shown):,} documents."
                " They count as wholly missed, which lowers its scores."
            )
    return [*found, *footnotes(run)]


def scoring_warnings(run: Run) -> list[str]:
    """Return the warnings that were given when the run was scored, each once, after its systems' names."""
    systems_by_warning: dict[str, list[str]] = {}
    for name, system in run.systems.items():
        for warning in system.warnings:
            if not warning.startswith(UNANSWERED):  # `caveats` says this
                systems_by_warning.setdefault(warning, []).append(name)
    return [
        warning if len(systems) == len(run.systems) > 1 else f"{', '.join(systems)}: {warning}"
        for warning, systems in systems_by_warning.items()
    ]
