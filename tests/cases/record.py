"""Record the official scorers' numbers for every pair of files in `conll2012` and `corefud`.

    python tests/cases/record.py SCORER_PL COVAL_FOLDER COREFUD_SCORER_FOLDER

Run it with a Python that has the scorers' own requirements. Nothing here imports harness.
"""

import argparse
import contextlib
import importlib
import io
import itertools
import json
import logging
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

CASES = Path(__file__).parent
OUR_NAMES = {"bcub": "b3", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}
COUNTS = r"Recall: \((\S+) / (\S+)\) \S+\tPrecision: \((\S+) / (\S+)\)"

Score = dict[str, float]


def percentages(recall: float, precision: float, f1: float) -> Score:
    return {"recall": 100 * recall, "precision": 100 * precision, "f1": 100 * f1}


def from_counts(found: float, wanted: float, right: float, given: float) -> Score:
    recall, precision = found / wanted if wanted else 0, right / given if given else 0
    f1 = 2 * recall * precision / (recall + precision) if recall + precision else 0
    return percentages(recall, precision, f1)


def printed_counts(output: str, label: str) -> list[float]:
    (counts,) = re.findall(f"^{label}: {COUNTS}", output, re.MULTILINE)
    return [float(count) for count in counts]


def scorer_pl(program: Path, key: Path, response: Path) -> dict[str, Score]:
    """Its percentages are cut to two decimals, so the scores are taken from the counts that it prints."""
    scores = {}
    for metric in "muc", "bcub", "ceafm", "ceafe", "blanc":
        command = ["perl", str(program), metric, str(key), str(response), "none"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        scores["mentions"] = from_counts(*printed_counts(output, "Identification of Mentions"))
        if metric == "blanc":
            scores[metric] = blanc(output)
        else:
            scores[OUR_NAMES.get(metric, metric)] = from_counts(*printed_counts(output, "Coreference"))
    return scores


def blanc(output: str) -> Score:
    """BLANC's F1 has no counts, so it is rebuilt from its classes' and checked against the printed one."""
    classes = [printed_counts(output, label) for label in ("Coreference links", "Non-coreference links")]
    f1s = [from_counts(*counts)["f1"] for counts in classes if counts[1]]
    f1 = sum(f1s) / len(f1s) if f1s else 0
    (printed,) = re.findall(r"^BLANC: .*F1: (\S+)%", output, re.MULTILINE)
    assert -1e-9 < f1 - float(printed) < 0.01 + 1e-9, output
    return from_counts(*printed_counts(output, "BLANC")) | {"f1": f1}


def coval_lea(key: Path, response: Path) -> Score:
    reader = importlib.import_module("coval.conll.reader")
    evaluator = importlib.import_module("coval.eval.evaluator")
    documents = reader.get_coref_infos(str(key), str(response), keep_singletons=True)
    return percentages(*evaluator.evaluate_documents(documents, evaluator.lea))


def corefud_scorer(key: Path, response: Path, options: list[str]) -> dict[str, Score]:
    """Run its command line in this process, and keep the scores that it rounds for printing."""
    program = importlib.import_module("corefud-scorer")
    evaluator = program.uascorer.evaluator
    evaluate_documents = evaluator.evaluate_documents
    scores = []

    def keep_score(*args: Any, **kwargs: Any) -> Any:
        result = evaluate_documents(*args, **kwargs)
        scores.append(percentages(*result))
        return result

    with (
        mock.patch.object(sys, "argv", ["corefud-scorer.py", str(key), str(response), *options]),
        mock.patch.object(evaluator, "evaluate_documents", keep_score),
        contextlib.redirect_stdout(io.StringIO()) as output,
    ):
        program.main()
    names = re.findall(r"^(\w+)\nRecall:", output.getvalue(), re.MULTILINE)
    return {OUR_NAMES.get(name, name): score for name, score in zip(names, scores, strict=True)}


def pairs_in(suite: str) -> Iterator[tuple[Path, Path]]:
    for key in sorted((CASES / suite).glob("*.key.*")):
        yield key, key.with_name(key.name.replace(".key.", ".response."))


def entry(key: Path, response: Path, options: dict[str, str], oracle: str, scores: dict[str, Score]) -> str:
    """Make one line of expected.json."""
    scores["conll"] = {"f1": sum(scores[name]["f1"] for name in ("muc", "b3", "ceaf_e")) / 3}
    metrics = {
        name: {field: round(value, 10) for field, value in score.items()} for name, score in scores.items()
    }
    fields = {
        "key": key.name,
        "response": response.name,
        "options": options,
        "oracle": oracle,
        "metrics": metrics,
    }
    return json.dumps(fields, separators=(",", ":"))


def conll2012_entries(program: Path) -> Iterator[str]:
    for key, response in pairs_in("conll2012"):
        oracle, scores = "scorer.pl", scorer_pl(program, key, response)
        if "repeats" not in key.name:  # coval treats a repeated span differently
            oracle, scores["lea"] = "scorer.pl; LEA from coval", coval_lea(key, response)
        yield entry(key, response, {"protocol": "conll2012"}, oracle, scores)


def corefud_entries() -> Iterator[str]:
    for key, response in pairs_in("corefud"):
        has_empty_nodes = re.search(r"^\d+\.\d+\t", key.read_text(), re.MULTILINE)
        zero_methods = ["dependent", "linear"] if has_empty_nodes else ["dependent"]
        settings = itertools.product(["head", "partial", "exact"], ["drop", "keep"], zero_methods)
        for match, singletons, zeros in settings:
            # A default is left unsaid on both sides, so that the defaults are compared too.
            ours, theirs = {"protocol": "corefud"}, []
            if match != "head":
                ours["match"] = match
                theirs += ["-a", match]
            if singletons == "keep":
                ours["singletons"] = "keep"
                theirs += ["-s"]
            if zeros == "linear":
                ours["zeros"] = "linear"
                theirs += ["-z", "linear"]
            oracle = " ".join(["corefud-scorer", *theirs])
            yield entry(key, response, ours, oracle, corefud_scorer(key, response, theirs))


def main() -> None:
    parser = argparse.ArgumentParser(description="Record the official scorers' numbers.")
    for name in "scorer_pl", "coval_folder", "corefud_scorer_folder":
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()
    # corefud-scorer comes first, since both folders hold something named `scorer`.
    sys.path += [str(paths.corefud_scorer_folder)]
    importlib.import_module("corefud-scorer")
    sys.path += [str(paths.coval_folder)]
    logging.disable(logging.WARNING)  # it warns of every repeated mention
    for suite, entries in ("conll2012", conll2012_entries(paths.scorer_pl)), ("corefud", corefud_entries()):
        (CASES / suite / "expected.json").write_text("[\n" + ",\n".join(entries) + "\n]\n", newline="\n")


if __name__ == "__main__":
    main()
