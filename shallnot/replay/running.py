"""Runs tests in the scratch copy, and says which test gave each result."""

import os
import re
import tempfile
from collections.abc import Collection, Sequence

from attrs import evolve, frozen

from shallnot.files.cache import Cache
from shallnot.files.tree import DiskTree, is_within
from shallnot.gate.execute import DeadlineError, Executor
from shallnot.gate.plan import RunTests, only_these, whole_suite
from shallnot.gate.shell import Variables
from shallnot.gate.tail import Tail
from shallnot.gate.workspace import Workspace
from shallnot.judge.citations import Citations
from shallnot.judge.locating import LocatedCase, locate
from shallnot.model.base import NoVerdictError
from shallnot.model.inventory import Sources
from shallnot.model.runners import Copy, Package
from shallnot.model.settings import Command, Settings
from shallnot.model.sources import SourceTest
from shallnot.replay.copying import ScratchCopy, Versions

_INSTALLS = re.compile(r"(?<![\w./:=-])(?:install|sync|ci)(?![\w./:=-])")
# Git sets these for its own hooks, and they would lead a test's git back to the real repository.
_GIT_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


@frozen(kw_only=True)
class CopyRun:
    """One run in the copy."""

    cases: Sequence[LocatedCase] = ()
    #: What the runner said of the files that it could not load, or of its own failure.
    errors: Sequence[str] = ()


class CopyRunner:
    """`sources` are the earlier tests.

    A run raises `NoVerdictError` if it cannot be made, or takes too long.
    """

    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        copy: ScratchCopy,
        sources: Sequence[Sources],
        deadline: float,
    ) -> None:
        self._real = workspace
        self._copy = copy
        self._sources = sources
        self._deadline = deadline
        self._citations = Citations(workspace.inventory)
        self._workspace = Workspace(
            tree=DiskTree(copy.root),
            cache=Cache(copy.root, enabled=False),
            registry=workspace.registry,
            settings=settings,
        )

    def run(self, at_earlier: Versions, tests: Collection[SourceTest] | None) -> CopyRun:
        """Runs at least these tests, or with None the whole suite, with those files as they were."""
        self._copy.switch(at_earlier)
        step = self._step(tests)
        if not step.packages:
            return CopyRun()
        with Tail() as output:
            executor = Executor(
                self._workspace,
                output,
                self._deadline,
                guard=self._copy.guard,
                more_variables=self._variables,
            )
            try:
                evidence = executor.run_tests(step)
            except DeadlineError:
                raise NoVerdictError("the replay reached its time limit") from None
            except NoVerdictError as error:
                evidence, fault = None, str(error)
            printed = output.text()
        if evidence is None:
            return CopyRun(errors=[self.plain(f"{fault}\n{printed}")])
        cases = locate(evidence.results, self._sources, self._citations)
        errors = [
            f"{error.message}\n{error.suite}" for results in evidence.results for error in results.errors
        ]
        errors += [
            f"{located.case.message}\n{located.case.label}"
            for located in cases
            if located.failed and located.test is None and located.case.stops_others
        ]
        if any(ending.code for ending in evidence.exits):
            errors.append(printed)
        return CopyRun(cases=cases, errors=list(map(self.plain, errors)))

    def plain(self, message: str) -> str:
        """A message without the copy's own place, and without addresses that differ from run to run."""
        message = re.sub(r" at 0x[0-9a-f]+", "", message)
        return message.replace(os.path.join(self._copy.root, ""), "").replace(self._copy.top, ".")

    def _step(self, tests: Collection[SourceTest] | None) -> RunTests:
        # What a command starts is read anew, as the copy's scripts may have been switched.
        workspace = evolve(self._workspace)
        if tests is None:
            step = evolve(whole_suite(workspace), partial=True)
        else:
            step = only_these(workspace, {test.id for test in tests})
        for path in step.results:
            self._require_inside(path)
        # The commands of another repository have no part in this change.
        packages = [package for package in step.packages if self._is_inside(package.command.dir)]
        return evolve(step, packages=tuple(map(self._for_the_copy, packages)))

    def _for_the_copy(self, package: Package) -> Package:
        command = package.command
        if word := _INSTALLS.search(self._unnarrowed(command)):
            raise NoVerdictError(
                f"a test command has `{word[0]}`, which could install the copy in place of the project"
            )
        for path in command.results:
            self._require_inside(path)
        return evolve(
            package, command=evolve(command, run=command.run.replace(self._copy.real_top, self._copy.top))
        )

    def _unnarrowed(self, command: Command) -> str:
        """The names of the chosen tests say nothing of what a command does."""
        commands = self._workspace.settings.test_commands
        return " ".join(other.run for other in commands if evolve(other, run=command.run) == command)

    def _require_inside(self, results: str) -> None:
        if not self._is_inside(results):
            raise NoVerdictError(f"the results go to {results}, which a copy of the project would overwrite")

    def _is_inside(self, path: str) -> bool:
        return is_within(self._workspace.tree.absolute(path), self._copy.top)

    def _variables(self, command: Command) -> Variables:
        copy = Copy(
            command=command,
            real_folder=self._real.tree.absolute(command.dir),
            real_top=self._copy.real_top,
            top=self._copy.top,
            scratch=self._copy.scratch,
        )
        variables: dict[str, str | None] = dict.fromkeys(_GIT_VARIABLES)
        if is_within(copy.real_top, os.path.realpath(tempfile.gettempdir())):
            # The guard allows nothing new in a folder that has the project in it.
            variables["TMPDIR"] = copy.scratch
        for runner in self._workspace.plugins.runners:
            if runner.replaying.environment:
                variables.update(runner.replaying.environment(copy))
        return variables
