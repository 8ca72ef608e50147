"""Training on what raw text will look like: spaCy's parses, and the detector's mentions."""

from collections.abc import Sequence

from msgspec import Raw

from corefio import InputError
from harness.evaluation.crashes import Failure
from harness.evaluation.detection import Detection
from harness.evaluation.inspection import capabilities_of
from harness.evaluation.plan import corpus_info
from harness.evaluation.splits import Split
from harness.evaluation.tasks import fit_family
from harness.execution.progress import step
from harness.loading.answers import as_json
from harness.loading.specs import Spec
from harness.runs.credentials import is_credential, without_login
from harness.scorers.version import __version__
from harness.systems.base import Saveable, TrainingDocument
from harness.systems.view import view_of
from harness.text.model import FORMAT, Model, Trained
from harness.text.parsing import parsed
from harness.text.parsing.pipeline import versions


def train(specs: Sequence[Spec], side: Split, *, progress: bool = False) -> tuple[Model, dict[str, Failure]]:
    """The model, and the systems that crashed and are not in it."""
    settings = [_given_settings(spec) for spec in specs]
    with step("Parsing", 1, progress):
        documents = parsed(side.documents)
    with step("Training the mention detector", 1, progress):
        detection = Detection()
        detection.fit(documents)
    training = [TrainingDocument.of(each, view_of(each)) for each in detection.relabelled(documents)]
    with step(f"Training {', '.join(spec.name for spec in specs)}", len(specs), progress) as advance:
        outcomes = fit_family(specs, training, 1, lambda: advance(1))
    results = list(zip(specs, settings, outcomes, strict=True))
    model = Model(
        model_format=FORMAT,
        version=__version__,
        parser=versions(),
        training=corpus_info(side),
        detector=Raw(as_json(detection.detector.state())),
        systems={spec.name: Trained(given, Raw(done.state)) for spec, given, done in results if done.state},
    )
    return model, {spec.name: done.failure for spec, _, done in results if done.failure}


def credentials_of(spec: Spec) -> list[str]:
    """Return the given settings that a model leaves out, since models are passed around."""
    return [
        name
        for name, value in spec.settings.items()
        if is_credential(name) or without_login(str(value)) != str(value)
    ]


def _given_settings(spec: Spec) -> dict[str, object]:
    if (traits := capabilities_of(spec)).failure:  # training reports it
        return {}
    with spec.built() as system:
        if not isinstance(system, Saveable):
            raise InputError(
                f"{spec.name} cannot be saved, since it lacks the methods state and restore",
                "add them; `harness resolve --system` runs a system that learns nothing as it is",
            )
    return {name: traits.settings[name] for name in spec.settings if name not in credentials_of(spec)}
