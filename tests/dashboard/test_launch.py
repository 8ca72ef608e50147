import socket
from threading import Event

from streamlit import config, net_util
from streamlit.testing.v1 import AppTest
from streamlit.web.server.server_util import is_url_from_allowed_origins

from harness.cli.dashboard import SCRIPT, isolate_streamlit
from harness.dashboard.views import welcome
from harness.runs.store import Store


def test_a_taken_port_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as held:
        port = held.getsockname()[1]
        result = cli("dashboard", "--port", port)
    assert result.exit_code == 2
    assert f"port {port} cannot be used" in result.stderr
    assert "--port" in result.stderr


def test_a_foreign_origin_is_refused_without_looking_up_this_machines_address(monkeypatch):
    asked = []
    monkeypatch.setattr(config, "get_config_files", config.get_config_files)  # so that it is put back
    for name in ("get_internal_ip", "get_external_ip"):
        monkeypatch.setattr(net_util, name, lambda: asked.append(True))
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert len(asked) == 2

    isolate_streamlit()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert len(asked) == 2


def test_with_no_runs_it_offers_to_evaluate_the_sample(monkeypatch, tmp_path):
    monkeypatch.setattr(
        welcome, "EVALUATE", (*welcome.EVALUATE[:-1], welcome.EVALUATE[-1].replace("(", "('head-match', "))
    )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").write_text('[tool.harness]\ncorpus = "gum"\nbaseline = "absent.json"')
    for name in ("harness.py", "click.py", "scorers.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    app = AppTest.from_file(SCRIPT, default_timeout=120).run()
    assert [button.label for button in app.button] == ["Evaluate the sample corpus"]

    app.button[0].click().run()
    assert not app.exception
    assert any(Store().find("latest").id in element.proto.body for element in app.get("html"))


def test_a_second_click_starts_no_second_evaluation(monkeypatch):
    finish = Event()
    monkeypatch.setattr(welcome, "_evaluate", lambda: finish.wait(120))
    monkeypatch.setattr(welcome, "_evaluations", [])
    welcome._start()
    welcome._start()
    finish.set()
    assert len(welcome._evaluations) == 1
