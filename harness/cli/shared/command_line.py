"""The command that is running, written so that a report may show it and another machine can run it.

It is built from the options as they were parsed. A value that may be a secret gives way to a shell variable.
"""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import click

from harness.cli.shared.gate_options import GateOptions
from harness.cli.shared.options import is_typed
from harness.runs.credentials import is_credential, may_repeat
from harness.runs.run import Run
from harness.runs.store import CommandLine

_LEFT_OUT = (*GateOptions._fields, "label", "output", "as_json", "jobs", "scheduler", "resume")
"""These are the gate's own options, and those that say how to print or where to compute."""
_COMMAND_SYSTEM = re.compile(r"((?:[\w.+-]+=)?command:)(.*)", re.DOTALL)
_OPTION_NAME = re.compile(r"-[a-zA-Z]|--[a-z][a-z_-]*")


def repeatable_command(context: click.Context, run: Run) -> CommandLine:
    """Return the command that made a run, without the gate's options."""
    words = ["harness", str(context.info_name)]
    for parameter in context.command.params:
        name = str(parameter.name)
        if name in _LEFT_OUT or not is_typed(name):
            continue
        given = context.params[name]
        if isinstance(parameter, click.Argument):
            words.append(_input(name, given))
        elif given is True:
            words.append(parameter.opts[0])
        elif given is False:
            words += parameter.secondary_opts
        else:
            values = given if isinstance(given, tuple) else [given]
            for value in values:
                words += [parameter.opts[0], _value(name, _portable(str(value)), run)]
    return CommandLine(" ".join(words), click.format_filename(Path.cwd()))


def _input(name: str, path: str) -> str:
    """Show a key or response. What came through a pipe has no path that would serve again."""
    is_pipe = path == "-" or (os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)))
    if is_pipe:
        return _variable(name)
    return shlex.quote(f"./{path}" if path.startswith("-") else _portable(path))


def _value(option: str, text: str, run: Run) -> str:
    if option == "assignments":
        return _assignment(text, run)
    command = _COMMAND_SYSTEM.fullmatch(text)
    if option == "systems" and command:
        return _command_system(prefix=command[1], line=command[2])
    return shlex.quote(text)


def _assignment(text: str, run: Run) -> str:
    """Show SYSTEM.NAME=VALUE. A built-in system's values, and words that a run may publish, are no secret."""
    target, _, value = text.partition("=")
    system, _, name = target.strip().rpartition(".")
    is_built_in = system in run.systems and run.systems[system].built_in
    is_public = is_built_in or any(value in result.public_words for result in run.systems.values())
    if may_repeat(name, value) or (is_public and not is_credential(name)):
        return shlex.quote(text)
    return shlex.quote(f"{target}=") + _variable(f"{system.rpartition(':')[2]}_{name}")


def _command_system(prefix: str, line: str) -> str:
    """Show `command:PROGRAM ARGUMENTS` as one shell word, with a variable for each private argument."""
    from harness.loading.external import Command  # `harness score` has no use for the systems

    parts = list(_public_parts(Command.of(line).arguments))
    if not any(is_cut for _, is_cut in parts):
        return shlex.quote(prefix + line)

    # The line is split twice, by the shell and then by harness. So the text between variables is quoted
    # twice, and each variable stands between single quotes that harness will see.
    shown, pending = "", prefix
    for place, (public, is_cut) in enumerate(parts):
        if place > 0:
            pending += " "
        if public or not is_cut:
            pending += shlex.quote(public)
        if is_cut:
            shown += shlex.quote(f"{pending}'") + _variable(f"argument_{place}")
            pending = "'"
    return shown + shlex.quote(pending)


def _public_parts(words: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Yield the start of each word that may be shown, and whether more was cut off."""
    yield words[0], False
    for before, word in pairwise(words):
        option = before if _OPTION_NAME.fullmatch(before) else ""
        name, equals, value = word.partition("=")
        is_module = option == "-m" and all(part.isidentifier() for part in word.split("."))
        if is_credential(option):
            yield "", True
        elif is_module or _OPTION_NAME.fullmatch(word) or may_repeat(option, word) or os.path.exists(word):
            yield word, False
        elif equals and _OPTION_NAME.fullmatch(name):
            yield (word, False) if may_repeat(name, value) else (f"{name}=", True)
        else:
            yield "", True


def _variable(name: str) -> str:
    """Return a shell variable with this name. Its `:?` stops the command unless the variable is set."""
    return '"${' + re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII).upper() + ':?}"'


def _portable(text: str) -> str:
    """Start the paths that lie in the project at the working folder, since a clone may be anywhere."""
    here = Path.cwd()
    root = next((folder for folder in (here, *here.parents) if os.path.exists(folder / ".git")), here)
    text = click.format_filename(text)
    for folder in (here, root):
        relative = Path(os.path.relpath(folder)).as_posix()
        text = re.sub(rf"(?<![^\s=:'\"]){re.escape(str(folder))}(?=[/\\]|$)", relative, text)
    return text
