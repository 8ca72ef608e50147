import json
from pathlib import Path
from textwrap import dedent

from corefio import read
from corefio.writing import write
from harness.storage.folders import shipped

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = shipped("sample")
UNTUNED = ("--system", "greedy", "--set", "greedy.cost_ratio=2")


def sample(split, count=None):
    return read(SAMPLE / f"{split}.conllu")[:count]


def saved(documents, path):
    write(documents, path)
    return path


def put(path, code):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(code))
    return path


def systems(*names):
    return [word for name in names for word in ("--system", name)]


def evaluated(cli, *arguments, code=0):
    result = cli("evaluate", "--json", *arguments)
    assert result.exit_code == code, result.stderr
    return json.loads(result.stdout)


def counts(run):
    return {name: system["counts"] for name, system in run["systems"].items()}


def refusal(cli, *arguments):
    result = cli("evaluate", *arguments)
    assert (result.exit_code, result.stdout) == (2, ""), result.stderr
    return result.stderr
