"""The names in `harness.__all__` are complete, documented and cheap to import."""

import ast
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints, is_typeddict

import pytest

import harness

NAMES = [name for name in harness.__all__ if name not in ("Entity", "__version__")]  # these hold no docstring
FUNCTIONS = [name for name in NAMES if inspect.isfunction(getattr(harness, name))]


@pytest.mark.parametrize("name", NAMES)
def test_a_public_name_has_a_docstring_with_an_example(name):
    assert ">>> " in (getattr(harness, name).__doc__ or "")


def our_classes(annotation):
    is_ours = inspect.isclass(annotation) and annotation.__module__.startswith(("harness", "corefio"))
    if is_ours and not is_typeddict(annotation):  # a TypedDict only spells out keyword arguments
        yield annotation
    for argument in get_args(annotation):
        yield from our_classes(argument)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_takes_and_returns_public_types(name):
    for annotation in get_type_hints(getattr(harness, name)).values():
        for kind in our_classes(annotation):
            assert getattr(harness, kind.__name__, None) is kind


def test_no_submodule_hides_a_public_name():
    submodules = {module.name for module in pkgutil.iter_modules(harness.__path__)}
    assert not (submodules | {"scorers", "systems", "dashboard", "data"}) & set(harness.__all__)


def test_type_checkers_see_the_same_names():
    tree = ast.parse(Path(harness.__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    exported = {name.asname: node.module for node in imports for name in node.names if name.asname}
    assert exported == harness._HOMES


def test_importing_the_package_loads_nothing_else():
    program = "import sys, harness; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert [name for name in loaded if name.startswith(("harness", "corefio", "numpy"))] == ["harness"]
