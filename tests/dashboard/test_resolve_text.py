"""The choice of a system on the Resolve text page, without a browser."""

import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

import harness
from corefio import InputError
from harness.cli.dashboard import SCRIPT
from harness.dashboard.views.resolve_text import ResolvingWork


def script():
    from harness.dashboard import show
    from harness.dashboard.views import resolve_text

    with show.input_errors():
        resolve_text.draw()


def text_of(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


@pytest.fixture
def asked(monkeypatch):
    """The systems that the page has asked for. The encoder cannot be had."""
    asked = []

    def resolve(text, system):
        asked.append(system)
        if system == "encoder":
            raise InputError("the encoder cannot be downloaded", "connect")
        return harness.ResolvedText(id="", text=text, words=(), offsets=())

    monkeypatch.setattr(harness, "resolve", resolve)
    return asked


def test_the_encoder_is_announced_when_chosen_and_loaded_only_to_resolve(asked, monkeypatch):
    work = ResolvingWork()
    monkeypatch.setattr("harness.dashboard.desk.kept", lambda name, make: work)  # there is no cookie here
    app = AppTest.from_function(script, default_timeout=120).run()
    assert "500 MB" not in text_of(app.button[0].click().run())
    shown = text_of(app.radio[0].set_value("encoder").run())
    assert "about 500 MB" in shown and "Press Resolve to see encoder" in shown and asked == ["ranker"]
    assert text_of(app.button[0].click().run()).count("cannot be downloaded") == 1
    assert asked == ["ranker", "encoder"]


def test_neither_the_dashboard_nor_a_list_of_systems_imports_torch(tmp_path):
    code = f"""
import sys
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest
from harness.cli import main

for arguments in ["--help"], ["systems"], ["evaluate", "--help"], ["resolve", "--help"], ["train", "--help"]:
    assert CliRunner().invoke(main, arguments).exit_code == 0
assert not AppTest.from_file({str(SCRIPT)!r}, default_timeout=120).run().exception
assert not {{"torch", "transformers", "harness.systems.encoder"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
