"""How a system's own long work is shown. The clock is the tests' own."""

import io
import sys
from types import SimpleNamespace

import pytest

import harness
from harness.execution import progress
from harness.execution.progress import Status, status_line, statuses_to, step
from harness.systems.progress import tracked
from tests.support.evaluation import put


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(progress, "monotonic", lambda: clock.now)
    return clock


def statuses_of(work):
    heard = []
    with statuses_to(heard.append, "mine"):
        work()
    return [status.text for status in heard]


def test_tracking_is_silent_when_nobody_listens(capsys):
    assert list(tracked("abc", "Reading")) == ["a", "b", "c"] and list(tracked([], "Reading")) == []
    assert capsys.readouterr() == ("", "")


def test_quick_work_is_not_told_of_however_often_it_is_done(clock):
    def work():
        for _ in range(50):
            for _ in tracked(range(10), "Encoding"):
                clock.now += 0.1

    assert statuses_of(work) == []


def test_long_work_is_told_of_now_and_then_with_the_outer_work_first(clock):
    def work():
        for _ in tracked(range(2), "Training"):
            for _ in tracked(range(4), "Encoding"):
                clock.now += 0.75

    assert statuses_of(work) == ["mine: Training 0/2, Encoding 3/4", "mine: Training 1/2, Encoding 2/4", ""]


def test_work_that_is_left_early_is_over(clock):
    def work():
        for _ in tracked(range(9), "Training"):
            break
        for _ in tracked(range(2), "Encoding"):
            clock.now += 5

    assert statuses_of(work) == ["mine: Encoding 1/2", ""]


def test_a_log_gets_an_occasional_line(clock, capsys):
    with step("Training", 1, shown=True) as training:
        for clock.now in range(70):
            training.show(Status(f"second {clock.now}"))
    assert capsys.readouterr() == ("", "Training...\nsecond 30\nsecond 60\n")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_gets_the_status_as_plain_text(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    with status_line() as show:
        show(Status("[red] alone"))
    with step("Training", 1, shown=True) as training:
        training.show(Status("[red] on the bar"))
    assert "[red] alone" in terminal.getvalue() and "[red] on the bar" in terminal.getvalue()


@pytest.mark.parametrize("shown", [True, False])
def test_statuses_come_from_other_processes_and_threads_unless_progress_is_off(
    tmp_path, monkeypatch, capfd, shown
):
    code = """
        from harness.execution import progress
        from harness.systems.progress import tracked

        progress.STATUS_SECONDS = 0

        class Mine:
            def fit(self, documents): list(tracked("ab", "Fitting"))
            def resolve(self, view): return [[mention] for mention in tracked(view.mentions[:3], "Linking")]
    """
    monkeypatch.setattr(progress, "LOG_SECONDS", 0)
    harness.evaluate({"mine": f"{put(tmp_path / 'mine.py', code)}:Mine"}, progress=shown, concurrency=2)
    out, err = capfd.readouterr()
    assert out == ""
    assert ("mine: Fitting 1/2" in err and "mine: Linking 2/3" in err) if shown else err == ""
