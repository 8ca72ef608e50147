"""The examples in the source's docstrings run, each in an empty folder.

pytest's --doctest-modules would import scorers/ and systems/ under those names, and not as installed.
"""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import corefio
import harness

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {
    "corefio": "corefio",
    "harness": "harness",
    "scorers": "harness.scorers",
    "systems": "harness.systems",
    "dashboard": "harness.dashboard",
}


def examples():
    for folder, package in PACKAGES.items():
        for file in sorted((ROOT / folder).rglob("*.py")):
            if ">>> " in file.read_text(encoding="utf-8"):
                parts = file.relative_to(ROOT / folder).with_suffix("").parts
                module = import_module(".".join([package, *parts]).removesuffix(".__init__"))
                found = doctest.DocTestFinder().find(
                    module, extraglobs={"harness": harness, "corefio": corefio}
                )
                yield from (test for test in found if test.examples)


@pytest.mark.parametrize("example", list(examples()), ids=lambda example: example.name)
def test_example(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(example, out=report.append).failed, "".join(report)
