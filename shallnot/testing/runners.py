"""The promises of a runner adapter, and of the results that its runner writes."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping

from attrs import evolve

from shallnot.files.paths import ProjectView
from shallnot.files.tree import is_within
from shallnot.gate.pipeline import run_gate
from shallnot.gate.plan import ReadResults
from shallnot.gate.workspace import Workspace
from shallnot.model.results import Case, Outcome, Results
from shallnot.model.runners import Runner
from shallnot.model.settings import Settings
from shallnot.model.sources import SourceFile
from shallnot.model.tags import ids_cited_by
from shallnot.testing.common import apply_edits, check_reading, find, require, scratch_project

_SPEC = "conformance.md"
_PACKAGE = "packages/inner"


def check_runner(
    name: str, sources: Mapping[str, str], results: str | os.PathLike[str], coverage: Mapping[str, str]
) -> None:
    """`sources` are a small project's files, and `results` is the file that the real runner wrote for it.

    `coverage` is the state that each ID must then have, such as `{"REQ-1": "covered"}`, at revision 1.
    """
    results = os.path.abspath(results)
    spec = "".join(f"- {identifier}: It SHALL work.\n" for identifier in coverage)
    with scratch_project({**sources, _SPEC: spec}) as workspace:
        runner = find(workspace.plugins.runners, name)
        _check_results_stand_alone(workspace, results)
        check_results_file(results)
        require("{ref}" in runner.tag_form, "`tag_form` must hold {ref}")
        for path, text in sources.items():
            if path.endswith(runner.extractor.suffixes or ""):
                _check_extractor(runner, SourceFile(path=path, text=text))
        _check_join(runner, workspace, results, coverage)
        is_detected = _check_setup(runner, workspace)
    with scratch_project(
        {f"{_PACKAGE}/{path}": text for path, text in sources.items()} | {_SPEC: spec}
    ) as workspace:
        runner = find(workspace.plugins.runners, name)
        try:
            _check_join(runner, workspace, results, coverage)
            require(_check_setup(runner, workspace) == is_detected, "`detect` must find it there too")
        except AssertionError as error:
            raise AssertionError(f"with the project in {_PACKAGE}, and not at the root: {error}") from None
    foreign = Results(path="other.xml", cases=(Case(name="a", outcome=Outcome.PASSED, time="0"),))
    if runner.correct:
        require(runner.correct(foreign) == foreign, "`correct` must leave others' results alone")
    if runner.detect:
        with scratch_project({}) as workspace:
            require(
                not runner.detect(ProjectView(workspace.tree)), "`detect` must pass over an empty project"
            )


def check_results_file(path: str | os.PathLike[str]) -> None:
    """The file can be read, and keeps to its format: for JUnit XML, to shallnot's XSD."""
    absolute = os.path.abspath(path)
    with scratch_project({}) as workspace:
        workspace.results_files.read(absolute, named=True)
        departures = workspace.results_files.explain(absolute)
    require(not departures, "\n".join(departures))


def _check_results_stand_alone(workspace: Workspace, results: str) -> None:
    """Whatever an adapter took from the sources would bind without having run."""
    root = os.path.realpath(workspace.tree.root)
    # An adapter that reads sources finds them only if it is started among them.
    with contextlib.chdir(root), _noting_reads() as paths:
        workspace.results_files.read(results, named=True)
    inside = sorted({os.path.relpath(path, root) for path in paths if is_within(path, root)})
    require(not inside, f"results must come from the results file alone, and it read {', '.join(inside)}")


@contextlib.contextmanager
def _noting_reads() -> Iterator[list[str]]:
    paths: list[str] = []
    is_noting = True

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if is_noting and event in ("open", "os.scandir") and isinstance(arguments[0], str | os.PathLike):
            paths.append(os.path.realpath(arguments[0]))

    # Python offers no way to remove such a hook.
    sys.addaudithook(note)
    try:
        yield paths
    finally:
        is_noting = False


def _check_extractor(runner: Runner, file: SourceFile) -> None:
    def read(text: str) -> object:
        return tuple(runner.extractor.extract(evolve(file, text=text)) or ())

    check_reading(read, file.text)
    lines = file.text.split("\n")
    for test in runner.extractor.extract(file) or ():
        require(test.file == file.path, "a test's `file` must be the path that it was given")
        for tag in test.tags:
            line = "".join(lines[tag.line - 1 : tag.line])
            is_written = any(word in line for word in ("verifies", *ids_cited_by(test)))
            require(is_written, f"{file.path}:{tag.line} is not the line of the tag {tag.text}")


def _check_join(runner: Runner, workspace: Workspace, results: str, coverage: Mapping[str, str]) -> None:
    workspace = workspace.with_settings(Settings(specs=(_SPEC,), tests=(".",)))
    extractors = [sources.extractor for sources in workspace.inventory.sources]
    require(runner.extractor in extractors, "its extractor found no test")
    report = run_gate(workspace, lambda _: [ReadResults(patterns=(results,))]).report
    found = {row.requirement.id: row.coverage.value for row in report.rows}
    require(found == coverage, f"the coverage is {found}")
    strays = [test.case.label for row in report.rows for test in row.tests if not test.source]
    require(not strays, f"`identify` must lead from each result to its source, and does not for {strays}")


def _check_setup(runner: Runner, workspace: Workspace) -> bool:
    """Also tells whether the runner was detected."""
    project = ProjectView(workspace.tree)
    setup = runner.detect and runner.detect(project)
    if not setup:
        return False
    require(setup.commands, "`detect` must give a command")
    for command in setup.commands:
        require(command.results, "each command must name its results")
        if runner.recognises:
            require(runner.recognises(command, project), "`recognises` must take the commands of `detect`")
    apply_edits(setup.edits, workspace)
    return True
