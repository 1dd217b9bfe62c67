"""Carries out a plan, and brings back the evidence."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence

from attrs import evolve

from shallnot.files.paths import ProjectView, is_glob
from shallnot.files.tree import os_errors
from shallnot.gate.plan import Plan, ReadResults, Reuse, RunTests
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence, Exit
from shallnot.model.results import FAILING, Results
from shallnot.model.runners import Package
from shallnot.model.settings import WORK_FOLDER, Command
from shallnot.model.text import printable
from shallnot.reading.failures import read_failing_sources
lazy from shallnot.gate.freshness import FileState, last_edit, state_of, written_between
lazy from shallnot.gate.guard import Guard
lazy from shallnot.gate.shell import Output, Shell, Variables

_MOST_NAMED = 10
_PROGRESS_SECONDS = 10


class DeadlineError(NoVerdictError):
    """The caller's deadline passed while a command ran."""


class Executor:
    """`output` gets what the commands print. `deadline` is a time of `time.monotonic`."""

    def __init__(
        self,
        workspace: Workspace,
        output: Output,
        deadline: float | None,
        *,
        guard: Guard | None = None,
        more_variables: Callable[[Command], Variables] = lambda _: {},
    ) -> None:
        self._guard = guard
        self._more_variables = more_variables
        self._workspace = workspace
        self._tree = workspace.tree
        self._files = workspace.results_files
        self._output = output
        self._deadline = deadline

    def execute(self, plan: Plan) -> Evidence:
        results: list[Results] = []
        exits: list[Exit] = []
        seconds = 0.0
        for step in plan:
            match step:
                case Reuse():
                    evidence = step.evidence
                case ReadResults():
                    evidence = self._read_existing(step)
                case RunTests(supplementary=True):
                    evidence = self._run_supplement(step)
                case RunTests():
                    evidence = self.run_tests(step)
            results += evidence.results
            exits += evidence.exits
            seconds += evidence.seconds
        sources = read_failing_sources(self._workspace.context, self._workspace.inventory, results)
        return Evidence(results=tuple(results), exits=tuple(exits), failing_sources=sources, seconds=seconds)

    def _read_existing(self, step: ReadResults) -> Evidence:
        matches = {pattern: self._files.find(pattern) for pattern in step.patterns}
        hint = "no test results are there; run the tests first, or use `shallnot gate`"
        if step.newer_than:
            edited_at, edited = last_edit(self._tree, step.newer_than)
            for pattern, paths in matches.items():
                matches[pattern] = [
                    path for path in paths if (self._tree.stamp(path) or (0,))[0] >= edited_at
                ]
            hint = (
                f"no results there are newer than the last edit, which was to {edited}; run the tests again"
            )
        everything = self._files.read_all(matches, hint)
        files = tuple(results.path for results in everything)
        return Evidence(
            results=everything, exits=(Exit(command="the test run", code=step.exit_code, files=files),)
        )

    def _run_supplement(self, step: RunTests) -> Evidence:
        try:
            return Evidence(results=self.run_tests(step).results)
        except NoVerdictError:
            return Evidence()

    def run_tests(self, step: RunTests) -> Evidence:
        began = time.monotonic()
        commands = [package.command for package in step.packages]
        patterns = list(dict.fromkeys([*step.results, *(*command.results for command in commands)]))
        self._make_work_folders(patterns)
        states = self._states(patterns)
        exits = []
        cut_short: set[str] = set()
        with Shell(self._output, self._guard) as shell:
            for package in step.packages:
                command = package.command
                code = self._run(shell, package)
                before, states = states, self._states(patterns)
                files = sorted(written_between(before, states))
                is_empty = package.runner is not None and code == package.runner.no_tests_code
                exits.append(
                    Exit(command=f"`{command.run}`", code=code, files=tuple(files), found_no_test=is_empty)
                )
                if self._stops_early(command):
                    cut_short.update(files)

        written = {*ending.files for ending in exits}
        if not step.partial:
            self._name_leftovers(states.keys() - written)
        fresh = {
            pattern: [path for path in self._files.find(pattern) if path in written] for pattern in patterns
        }
        if step.partial and written:
            fresh = {pattern: paths for pattern, paths in fresh.items() if paths}
        ended = "; ".join(f"{ending.command} exited with code {ending.code}" for ending in exits)
        everything = self._files.read_all(fresh, f"the test commands wrote no results there ({ended})")
        return Evidence(
            results=tuple(_with_early_stop(results, cut_short) for results in everything),
            exits=tuple(exits),
            seconds=time.monotonic() - began,
        )

    def _make_work_folders(self, patterns: Sequence[str]) -> None:
        """A shell's `>` makes no folder, and ours is never committed."""
        for pattern in patterns:
            folder = os.path.dirname(pattern)
            # The folder is named after that of its command, and brackets may be part of such a name.
            if WORK_FOLDER in folder.split("/") and not is_glob(folder.replace("[", "")):
                with os_errors(folder, "made"):
                    os.makedirs(self._tree.on_disk(folder), exist_ok=True)

    def _progress_of(self, package: Package) -> Callable[[float], None]:
        """A command that sends its output to a file would look as if it hung."""
        next_at = _PROGRESS_SECONDS

        def show(seconds: float) -> None:
            nonlocal next_at
            if seconds < next_at or ">" not in package.command.run or self._output is not sys.stderr.buffer:
                return
            next_at += _PROGRESS_SECONDS
            text = f"shallnot: the tests have run for {seconds:.0f} s"
            paths = [*self._files.find(pattern) for pattern in package.command.results]
            if paths and package.runner and package.runner.progress:
                with contextlib.suppress(OSError), open(self._tree.on_disk(paths[0]), "rb") as file:
                    text += f": {package.runner.progress(file)}"
            self._output.write(f"{text}\n".encode())
            self._output.flush()

        return show

    def _run(self, shell: Shell, package: Package) -> int:
        command = package.command
        if not self._tree.is_dir(command.dir):
            raise NoVerdictError(f"there is no such folder to run `{command.run}` in", command.dir)
        timeout = command.timeout
        if self._deadline is not None:
            seconds_left = max(self._deadline - time.monotonic(), 0)
            timeout = min(seconds_left, timeout or seconds_left)
        variables = {**prepare_to_run(self._workspace, command), **self._more_variables(command)}
        code = shell.run(
            command.run, self._tree.on_disk(command.dir), timeout, variables, self._progress_of(package)
        )
        if code is not None:
            return code
        if timeout == command.timeout:
            raise NoVerdictError(f"`{command.run}` was stopped at its timeout of {timeout:g} s")
        raise DeadlineError(f"`{command.run}` was still running at the hook's deadline, and was stopped")

    def _stops_early(self, command: Command) -> bool:
        project = ProjectView(self._tree)
        return any(
            runner.stops_early(command, project)
            for runner in self._workspace.plugins.runners
            if runner.stops_early
        )

    def _states(self, patterns: Sequence[str]) -> Mapping[str, FileState | None]:
        paths = {*self._files.find(pattern) for pattern in patterns}
        return {path: state_of(self._tree, path) for path in paths}

    def _name_leftovers(self, paths: Collection[str]) -> None:
        named = sorted(paths)[:_MOST_NAMED]
        lines = [f"ignoring {printable(path)}: this run did not write it" for path in named]
        if len(paths) > _MOST_NAMED:
            lines.append(f"ignoring {len(paths) - _MOST_NAMED} more files that this run did not write")
        self._output.write("".join(f"shallnot: {line}\n" for line in lines).encode())
        self._output.flush()


def prepare_to_run(workspace: Workspace, command: Command) -> dict[str, str]:
    """Lets each runner prepare for a command, and gives the environment variables that they ask for."""
    project = ProjectView(workspace.tree)
    variables: dict[str, str] = {}
    for runner in workspace.plugins.runners:
        if runner.prepare:
            runner.prepare(command, project, workspace.tree.absolute(command.dir))
        if runner.environment:
            variables.update(runner.environment(command, project))
    return variables


def _with_early_stop(results: Results, cut_short: Collection[str]) -> Results:
    """Under a command that stops at the first failure, each failure may hide other tests."""
    if results.path not in cut_short:
        return results
    cases = [evolve(case, stops_others=case.outcome in FAILING) for case in results.cases]
    return evolve(results, cases=tuple(cases))
