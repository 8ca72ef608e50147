import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from harness.runs.store import Store
from tests.support.evaluation import UNTUNED, counts, evaluated, put, refusal, sample, saved, systems

MOODY = """
    import random

    class Moody:
        def fit(self, documents):
            self.shift = len(documents)

        def resolve(self, view):
            from scorers import GROUPS
            groups = {}
            for mention in view.mentions:
                groups.setdefault((random.randrange(99) + self.shift) % GROUPS, set()).add(mention)
            return set(map(frozenset, groups.values()))
"""


@pytest.fixture
def request_(tmp_path, monkeypatch):
    put(tmp_path / "project/moody.py", MOODY)
    put(tmp_path / "project/scorers.py", "GROUPS = 9")
    monkeypatch.chdir(tmp_path / "project")
    return [
        "--train",
        str(saved(sample("train", 3), "train.conllu")),
        *systems("moody.py:Moody", "nearest"),
        *UNTUNED,
    ]


def predictions(run):
    stored = Store().find(run["id"])
    return {name: Store().predictions(stored, name) for name in stored.systems}


def test_jobs_and_hash_seeds_change_nothing_and_a_dead_process_is_named(cli, request_, tmp_path, monkeypatch):
    serial = evaluated(cli, *request_)
    expected = predictions(serial)
    put("fatal.py", "import os\nclass Fatal:\n  def resolve(self, view): os._exit(1)")
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "cold"))
    command = [sys.executable, "-P", "-c", "from harness.cli import main; main()", "evaluate", "--json"]
    result = subprocess.run(
        [*command, *request_, "--jobs", "3", *systems("fatal:Fatal")],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        capture_output=True,
    )
    parallel = json.loads(result.stdout)
    assert (result.returncode, parallel["failures"]) == (3, {"fatal:Fatal": "its process died"})
    assert counts(parallel) == counts(serial) and predictions(parallel) == expected


SCRIPT = """
    import json, os, joblib, harness
    from harness.evaluation import loop
    from harness.execution import processes

    joblib.cpu_count = lambda: 2
    loop.WORDS_TO_SPREAD_TRAINING = 0
    started = []
    processes._Child._reap = lambda self, reap=processes._Child._reap: started.append(self) or reap(self)
    asked = []

    def mine(view):
        asked.append((os.getpid(), view.id))
        return [view.mentions]

    mine.stateless = True
    settings = {name: {"cost_ratio": 2} for name in ("link-first", "greedy")}
    run = harness.evaluate([*settings, mine], train="train.conllu", settings=settings)
    assert sorted(asked) == [(os.getpid(), name) for name in run.documents], asked
    print(json.dumps([len(started), {name: run.systems[name].metrics["conll"] for name in settings}]))
"""


def test_by_default_built_in_systems_spread_even_without_a_main_guard_and_a_users_does_not(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    saved(sample("train", 3), "train.conllu")
    result = subprocess.run([sys.executable, put(tmp_path / "script.py", SCRIPT)], capture_output=True)
    assert result.returncode == 0, result.stderr
    processes, scores = json.loads(result.stdout)
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "cold"))
    untuned = [f"--set={name}.cost_ratio=2" for name in scores]
    serial = evaluated(cli, "--train", "train.conllu", *systems(*scores), *untuned, "--jobs", "1")
    assert processes == 1
    assert scores == {name: system["metrics"]["conll"] for name, system in serial["systems"].items()}


WORKER = """
import asyncio, sys
from distributed import Worker

async def main():
    loopback = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    async with Worker(sys.argv[1], nthreads=1, **loopback) as worker:
        await worker.finished()

asyncio.run(main())
"""


@pytest.fixture
def cluster(require, tmp_path):
    """A scheduler, and two workers whose folder is not the project's."""
    require(find_spec("distributed"), "needs the extra `cluster`")
    from distributed import LocalCluster

    with ExitStack() as stack:
        options = {
            "host": "127.0.0.1",
            "dashboard_address": None,
            "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
        }
        scheduler = stack.enter_context(LocalCluster(n_workers=0, protocol="tcp://", **options))
        command = [sys.executable, "-c", WORKER, scheduler.scheduler_address]
        workers = [subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) for _ in range(2)]
        for worker in workers:
            stack.callback(worker.wait)
            stack.callback(worker.kill)
        scheduler.wait_for_workers(2, timeout=120)
        yield scheduler.scheduler_address, workers


def test_a_cluster_equals_the_serial_run_when_a_worker_is_killed_midway(
    cli, request_, cluster, tmp_path, monkeypatch
):
    address, workers = cluster
    serial = evaluated(cli, *request_)
    expected = predictions(serial)
    # The first worker to reach the third document deletes the project, and dies.
    killer = f"""
        import glob, os, moody

        class Killer(moody.Moody):
            def resolve(self, view):
                assert os.getppid() in {[worker.pid for worker in workers]}
                with open({str(tmp_path / "asked")!r}, "a") as log:
                    print(view.id, file=log)
                files = glob.glob({str(tmp_path / "project/*.py")!r})
                if view.id == {sample("test")[2].id!r} and files:
                    for file in files:
                        os.remove(file)
                    os.kill(os.getppid(), 9)
                return super().resolve(view)
    """
    put("killer.py", killer)
    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "cold"))
    remote = evaluated(cli, *request_, *systems("killer:Killer"), "--scheduler", address)
    assert sorted(worker.poll() or 0 for worker in workers) == [-9, 0]
    assert counts(remote) == counts(serial) | {"killer:Killer": counts(serial)["moody.py:Moody"]}
    ids = [document.id for document in sample("test")]
    assert (tmp_path / "asked").read_text().split() == [*ids[:3], *ids[2:]]
    assert predictions(remote).items() >= expected.items()


def test_a_cluster_saves_each_answer_at_once_and_stops_when_its_client_is_killed(cli, cluster, tmp_path):
    ids, log = [document.id for document in sample("test")], tmp_path / "asked"
    code = f"""
        import os, pathlib, time

        def system(view):
            with open({str(log)!r}, "a") as log:
                print(view.id, file=log)
            client = pathlib.Path({str(tmp_path / "client")!r})
            if view.id == {ids[3]!r} and client.exists():
                os.kill(int(client.read_text()), 9)
                client.unlink()
            return [view.mentions]
    """
    options = [*systems(f"{put(tmp_path / 'paid.py', code)}:system"), "--scheduler", cluster[0]]
    command = [sys.executable, "-P", "-c", "from harness.cli import main; main()", "evaluate", *options]
    with subprocess.Popen(command) as client:
        (tmp_path / "client").write_text(str(client.pid))
    assert client.returncode == -9
    assert not evaluated(cli, *options, "--resume")["failures"]
    assert log.read_text().split() == [*ids[:4], *ids[3:]]


def test_an_unreachable_scheduler_is_a_clear_error(cli, require, monkeypatch):
    require(find_spec("distributed"), "needs the extra `cluster`")
    monkeypatch.setattr("harness.execution.cluster.CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert f"{address}: no Dask scheduler answers" in refusal(
            cli, *systems("nearest"), "--scheduler", address
        )
