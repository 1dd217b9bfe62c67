"""Whether each test command can load the project's tests. None of them is run."""

import re
from collections.abc import Iterator

from shallnot.doctor.remarks import Remark, fault, guarded, note, ok, serious_if
from shallnot.gate.execute import prepare_to_run
from shallnot.gate.shell import capture
from shallnot.gate.workspace import Workspace
from shallnot.model.settings import Command
from shallnot.model.text import shorten

_SECONDS = 120
_QUOTED_LINES = 8
_STACK_FRAME = re.compile(r"\s+at ")
_NAMES_A_FAULT = re.compile(r"(?i)\berror\b|\bfailed\b|\.\w+:\d+:")


def check_commands(workspace: Workspace) -> Iterator[Remark]:
    for command in workspace.settings.test_commands:
        yield from guarded(_check_command(workspace, command))


def _check_command(workspace: Workspace, command: Command) -> Iterator[Remark]:
    named = f"`{shorten(command.run, 80)}`"
    if not workspace.tree.is_dir(command.dir):
        yield fault(f"{command.dir}: there is no such folder to run {named} in; correct its `dir`")
        return
    variables = prepare_to_run(workspace, command)
    runner = workspace.package_of(command).runner
    dry_run = runner and runner.dry_run and runner.dry_run(command)
    if not dry_run:
        yield note(f"{named} cannot be tried without running its tests; `shallnot gate` runs them")
        return
    code, printed = capture(dry_run.run, workspace.tree.on_disk(command.dir), _SECONDS, variables)
    if code is None:
        yield note(f"{named} took over {_SECONDS} s to load its tests, and was stopped")
    elif code == 0:
        yield ok(f"{named} loads its tests")
    else:
        ending = "\n".join(f"| {line.expandtabs()}" for line in _telling_lines(printed))
        text = f"{named} cannot load any tests, or not all. It exited with code {code}:\n{ending}"
        # A project that has no requirement yet may have no test either.
        yield serious_if(bool(workspace.inventory.requirements), text)


def _telling_lines(output: str) -> list[str]:
    """The end of the output or, if that names no fault, the lines from the first that does."""
    lines = [line for line in output.splitlines() if line.strip() and not _STACK_FRAME.match(line)]
    faults = [index for index, line in enumerate(lines) if _NAMES_A_FAULT.search(line)]
    if faults and faults[-1] < len(lines) - _QUOTED_LINES:
        return lines[faults[0] :][:_QUOTED_LINES]
    return lines[-_QUOTED_LINES:]
