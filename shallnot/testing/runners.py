"""The promises of a runner adapter, and of the results that its runner writes."""

import os
from collections.abc import Mapping

from attrs import evolve

from shallnot.files.paths import ProjectView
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


def check_runner(
    name: str, sources: Mapping[str, str], results: str | os.PathLike[str], coverage: Mapping[str, str]
) -> None:
    """`sources` are a small project's files, and `results` is the file that the real runner wrote for it.

    `coverage` is the state that each ID must then have, such as `{"REQ-1": "covered"}`, at revision 1.
    """
    check_results_file(results)
    spec = "".join(f"- {identifier}: It SHALL work.\n" for identifier in coverage)
    with scratch_project({**sources, _SPEC: spec}) as workspace:
        runner = find(workspace.plugins.runners, name)
        require("{ref}" in runner.tag_form, "`tag_form` must hold {ref}")
        for path, text in sources.items():
            if path.endswith(runner.extractor.suffixes or ""):
                _check_extractor(runner, SourceFile(path=path, text=text))
        _check_join(runner, workspace, os.path.abspath(results), coverage)
        _check_setup(runner, workspace)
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


def _check_setup(runner: Runner, workspace: Workspace) -> None:
    project = ProjectView(workspace.tree)
    setup = runner.detect and runner.detect(project)
    if not setup:
        return
    require(setup.commands, "`detect` must give a command")
    for command in setup.commands:
        require(command.results, "each command must name its results")
        if runner.recognises:
            require(runner.recognises(command, project), "`recognises` must take the commands of `detect`")
    apply_edits(setup.edits, workspace)
