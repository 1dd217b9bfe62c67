"""What the kernel offers a runner's probe."""

import contextlib
import os
import shlex
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from shallnot.files.listing import list_files
from shallnot.files.paths import ProjectView
from shallnot.gate.execute import Executor, prepare_to_run
from shallnot.gate.guard import Guard
from shallnot.gate.plan import only_these
from shallnot.gate.shell import Shell
from shallnot.gate.tail import Tail
from shallnot.gate.tests_side import TestSide
from shallnot.gate.workspace import Workspace
from shallnot.model.base import NoVerdictError
from shallnot.model.evidence import Evidence
from shallnot.model.probes import ProbeServer, Subject
from shallnot.model.settings import Command
from shallnot.model.setup import Project
from shallnot.model.text import shorten
from shallnot.prove.serving import START_SECONDS, Server


@frozen(kw_only=True)
class Site:
    """What all the probes of one run share."""

    workspace: Workspace
    #: What the whole suite showed, if it ran.
    evidence: Evidence | None
    scratch: str
    #: None: no mutant may run.
    guard: Guard | None
    #: A time of `time.monotonic`.
    deadline: float
    #: Ends the probes' processes.
    cleanup: contextlib.ExitStack

    @cached_property
    def files(self) -> list[str]:
        return sorted(list_files(self.workspace.tree).paths)

    @cached_property
    def test_side(self) -> TestSide:
        return TestSide(self.workspace, self.workspace.inventory.tests)


class Host:
    """The `ProbeHost` for one test command."""

    def __init__(self, site: Site, command: Command) -> None:
        self._site = site
        self._tree = tree = site.workspace.tree
        self.command = command
        self.project: Project = ProjectView(tree)
        self.root = tree.root
        self.folder = tree.absolute(command.dir)
        above = [tree.absolute(os.path.dirname(path)) for path in site.files if path.startswith("../")]
        self.top = os.path.commonpath([self.root, self.folder, *above])
        self.scratch = tempfile.mkdtemp(dir=site.scratch)
        self._variables = {
            **prepare_to_run(site.workspace, command),
            **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), self.scratch),
        }

    def files(self, suffixes: tuple[str, ...], *, of_tests: bool) -> list[str]:
        # A test root may lie in another repository.
        known = dict.fromkeys((*self._site.files, *self._site.workspace.inventory.source_files))
        paths = [
            path for path in known if path.endswith(suffixes) and (path in self._site.test_side) == of_tests
        ]
        return [self._tree.absolute(path) for path in paths if self._tree.is_file(path)]

    def is_of_tests(self, path: str) -> bool:
        return self._tree.relative(path) in self._site.test_side

    def results_files(self, subjects: Sequence[Subject]) -> list[str]:
        workspace, evidence = self._site.workspace, self._site.evidence
        if evidence is None:
            with open(os.devnull, "wb") as output:
                step = only_these(workspace, {subject.test.id for subject in subjects})
                evidence = Executor(workspace, output, self._site.deadline).run_tests(step)
        return [self._tree.absolute(results.path) for results in evidence.results]

    def build(self, words: Sequence[str], folder: str) -> str:
        code, printed = self._run(None, words, folder, {}, None)
        if code != 0:
            raise NoVerdictError(f"the probe could not be built: {shorten(printed[-300:], 300)}")
        return printed

    def run(
        self, words: Sequence[str], folder: str, variables: Mapping[str, str], seconds: float | None = None
    ) -> tuple[int | None, str]:
        return self._run(self._site.guard, words, folder, {**self._variables, **variables}, seconds)

    def serve(
        self, line: str, folder: str, variables: Mapping[str, str], supply: Callable[[str], str] | None = None
    ) -> ProbeServer:
        site = self._site
        server = Server(
            line, folder, {**self._variables, **variables}, supply, self.scratch, site.guard, site.deadline
        )
        site.cleanup.callback(server.close)
        return server

    def _run(
        self,
        guard: Guard | None,
        words: Sequence[str],
        folder: str,
        variables: Mapping[str, str],
        seconds: float | None,
    ) -> tuple[int | None, str]:
        seconds = min(seconds or START_SECONDS, max(self._site.deadline - time.monotonic(), 0))
        with Tail() as output:
            with Shell(output, guard) as shell:
                code = shell.run(shlex.join(words), folder, seconds, variables)
            return code, output.text()
