"""The baselines that a stored run can be checked against, for a reader who has named none.

The project's own baseline is held to the project's gate, in which a system that was not run is a failure.
Any other earlier run was not meant as a baseline, so only the systems that both runs have are checked.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from corefio import InputError
from harness.config import check_keys, configured_tolerance, settings_for
from harness.gate.checking import judge
from harness.gate.preconditions import check_baseline
from harness.gate.tolerances import Tolerances
from harness.gate.verdict import Verdict
from harness.runs.attempts import LATEST
from harness.runs.comparable import can_gate, check_comparable
from harness.runs.run import Run, RunSummary
from harness.runs.store import Store
from harness.runs.system_names import current_names


class Baseline(NamedTuple):
    """A run to check against, and the tolerances that go with it."""

    run: Run
    tolerances: Tolerances
    configured_as: str | None = None
    """What pyproject.toml calls it, if it is the project's baseline."""

    def verdict(self, run: Run, store: Store) -> Verdict:
        """Return the gate's verdict on the run."""
        check_baseline(self.run, self.tolerances, self.configured_as)
        left_out = self.left_out(run)
        checked = {name: result for name, result in self.run.systems.items() if name not in left_out}
        baseline = structs.replace(self.run, systems=checked)
        return judge(baseline, run, self.tolerances, store, self.configured_as, None, quote=True)

    def left_out(self, run: Run) -> list[str]:
        """Return the baseline's systems that are not checked, because they were not run."""
        if self.configured_as:
            return []
        return [name for name in self.run.systems if name not in shared_systems(self.run, run)]


def chosen_baseline(run: Run) -> Baseline:
    """Return an earlier run as a baseline, with the tolerances of `harness check`."""
    return Baseline(run, Tolerances.of(configured_tolerance()))


def shared_systems(baseline: Run | RunSummary, run: Run) -> dict[str, str]:
    """Return the baseline's systems that the run tried too, each with the name that it has there."""
    tried = [*run.systems, *run.failures]
    return {old: new for old, new in current_names(baseline.systems, tried).items() if new in tried}


def earlier_baselines(run: Run, summaries: Sequence[RunSummary]) -> list[RunSummary]:
    """Return the earlier runs that the gate accepts and that share a system with this one.

    Those that share most come first, and of those the latest.
    """
    usable = [
        other
        for other in summaries
        if other.created < run.created and other.is_whole and can_gate(other, run)
    ]
    shared = {other.id: len(shared_systems(other, run)) for other in usable}
    usable.sort(key=lambda other: (shared[other.id], other.created), reverse=True)
    return [other for other in usable if shared[other.id]]


def configured_baseline(run: Run, store: Store, summaries: Sequence[RunSummary]) -> Baseline | None:
    """Return the baseline of pyproject.toml, or None if it names none. `summaries` come newest first.

    Raises:
        InputError: If it cannot be read, or cannot serve for this run.
    """
    check_keys()
    commands = ("evaluate", "score") if run.settings.mentions else ("score", "evaluate")
    settings = next((found for found in map(settings_for, commands) if "baseline" in found), None)
    if settings is None:
        return None
    name = reference = str(settings["baseline"].value)
    if not Path(name).is_file():
        # A label, or "latest", means what it meant when the run was made.
        earlier = (other for other in summaries if other.created < run.created and other.is_whole)
        reference = next((other.id for other in earlier if name in (other.label, LATEST)), name)
    baseline = store.find(reference, finished=True)
    if baseline.id == run.id:
        raise InputError("it is this very run", "evaluate again", name)
    if baseline.created > run.created:
        raise InputError("it is newer than this run", "evaluate again", name)
    check_comparable(baseline, run.corpus, run.scoring)
    tolerance = settings["tolerance"].value if "tolerance" in settings else ()
    return Baseline(baseline, Tolerances.of(tolerance), name)
