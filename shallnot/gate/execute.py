"""Carries out a plan, and brings back the evidence."""

import os
import time
from collections.abc import Collection, Mapping, Sequence
from typing import IO

from shallnot.files.paths import is_glob
from shallnot.files.tree import Stamp, os_errors
from shallnot.gate.plan import Plan, ReadResults, Reuse, RunTests
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence, Exit
from shallnot.model.results import Results
from shallnot.model.settings import WORK_FOLDER, Command
from shallnot.model.text import printable
from shallnot.reading.failures import read_failing_sources
lazy from shallnot.gate.shell import Shell

_MOST_NAMED = 10

#: For each pattern, the stamp of each file that it matches.
type _Stamps = Mapping[str, Mapping[str, Stamp | None]]


class DeadlineError(NoVerdictError):
    """The caller's deadline passed while a command ran."""


class Executor:
    """`output` gets what the commands print. `deadline` is a time of `time.monotonic`."""

    def __init__(self, workspace: Workspace, output: IO[bytes], deadline: float | None) -> None:
        self._workspace = workspace
        self._tree = workspace.tree
        self._files = workspace.results_files
        self._output = output
        self._deadline = deadline

    def execute(self, plan: Plan) -> Evidence:
        results: list[Results] = []
        exits: list[Exit] = []
        for step in plan:
            match step:
                case Reuse():
                    evidence = step.evidence
                case ReadResults():
                    evidence = self._read_existing(step)
                case RunTests(supplementary=True):
                    evidence = self._run_supplement(step)
                case RunTests():
                    evidence = self._run_tests(step)
            results += evidence.results
            exits += evidence.exits
        sources = read_failing_sources(self._workspace.context, self._workspace.inventory, results)
        return Evidence(results=tuple(results), exits=tuple(exits), failing_sources=sources)

    def _read_existing(self, step: ReadResults) -> Evidence:
        matches = {pattern: self._files.find(pattern) for pattern in step.patterns}
        hint = "no test results are there; run the tests first, or use `shallnot gate`"
        if step.newer_than is not None:
            matches = self._newer_than(step.newer_than, matches)
            hint = "no results there are newer than the last edit; run the tests again"
        everything = self._files.read_all(matches, hint)
        files = tuple(results.path for results in everything)
        return Evidence(
            results=everything, exits=(Exit(command="the test run", code=step.exit_code, files=files),)
        )

    def _newer_than(self, edited: Collection[str], matches: Mapping[str, list[str]]) -> dict[str, list[str]]:
        last_edit = max(map(self._time_of, edited), default=0)
        fresh = {}
        for pattern, paths in matches.items():
            fresh[pattern] = [path for path in paths if self._time_of(path) >= last_edit]
        return fresh

    def _time_of(self, path: str) -> int:
        """A file that is gone left the time on its folder."""
        stamp = self._tree.stamp(path)
        if stamp is None:
            return self._time_of(os.path.dirname(path))
        return stamp[0]

    def _run_supplement(self, step: RunTests) -> Evidence:
        try:
            return Evidence(results=self._run_tests(step).results)
        except NoVerdictError:
            return Evidence()

    def _run_tests(self, step: RunTests) -> Evidence:
        commands = [package.command for package in step.packages]
        patterns = list(dict.fromkeys([*step.results, *(*command.results for command in commands)]))
        self._make_work_folders(patterns)
        at_start = latest = self._stamps(patterns)
        exits = []
        with Shell(self._output) as shell:
            for command in commands:
                code = self._run(shell, command)
                before, latest = latest, self._stamps(patterns)
                written = {*paths for paths in _written(before, latest).values()}
                exits.append(Exit(command=f"`{command.run}`", code=code, files=tuple(sorted(written))))
        fresh = _written(at_start, latest)
        self._name_leftovers({*(latest[pattern].keys() - fresh[pattern]) for pattern in patterns})
        ended = "; ".join(f"{ending.command} exited with code {ending.code}" for ending in exits)
        results = self._files.read_all(fresh, f"the test commands wrote no results there ({ended})")
        return Evidence(results=results, exits=tuple(exits))

    def _make_work_folders(self, patterns: Sequence[str]) -> None:
        """A shell's `>` makes no folder, and ours is never committed."""
        for pattern in patterns:
            folder = os.path.dirname(pattern)
            if WORK_FOLDER in folder.split("/") and not is_glob(folder):
                with os_errors(folder, "made"):
                    os.makedirs(self._tree.on_disk(folder), exist_ok=True)

    def _run(self, shell: Shell, command: Command) -> int:
        if not self._tree.is_dir(command.dir):
            raise NoVerdictError(f"there is no such folder to run `{command.run}` in", command.dir)
        timeout = command.timeout
        if self._deadline is not None:
            seconds_left = max(self._deadline - time.monotonic(), 0)
            timeout = min(seconds_left, timeout or seconds_left)
        code = shell.run(command.run, self._tree.on_disk(command.dir), timeout)
        if code is not None:
            return code
        if timeout == command.timeout:
            raise NoVerdictError(f"`{command.run}` was stopped at its timeout of {timeout:g} s")
        raise DeadlineError(f"`{command.run}` was still running at the hook's deadline, and was stopped")

    def _stamps(self, patterns: Sequence[str]) -> _Stamps:
        stamps = {}
        for pattern in patterns:
            stamps[pattern] = {path: self._tree.stamp(path) for path in self._files.find(pattern)}
        return stamps

    def _name_leftovers(self, paths: Collection[str]) -> None:
        named = sorted(paths)[:_MOST_NAMED]
        lines = [f"ignoring {printable(path)}: this run did not write it" for path in named]
        if len(paths) > _MOST_NAMED:
            lines.append(f"ignoring {len(paths) - _MOST_NAMED} more files that this run did not write")
        self._output.write("".join(f"shallnot: {line}\n" for line in lines).encode())
        self._output.flush()


def _written(before: _Stamps, after: _Stamps) -> dict[str, Sequence[str]]:
    written: dict[str, Sequence[str]] = {}
    for pattern, stamps in after.items():
        written[pattern] = [path for path, stamp in stamps.items() if stamp != before[pattern].get(path)]
    return written
