"""A command that `init` wrote knows its runner, and can run only some tests."""

import pytest

from shallnot.api import Command, evolve
from shallnot.gate.pipeline import run_gate
from shallnot.gate.plan import only_these
from shallnot.gate.workspace import open_workspace
from shallnot.plugins.registry import Registry
from tests.support.runners import LANGUAGES, equipped, prepare

pytestmark = pytest.mark.slow


def narrowed_run(project, monkeypatch, wanted, command=None):
    """The coverage after a run of the test that cites `wanted`, started from another directory."""
    for name, value in project.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(project.root.parent)
    with open_workspace(project.root, Registry(), cached=False) as workspace, open("output", "w+b") as output:
        workspace = workspace.with_config("shallnot.yaml")
        if command:
            [own] = workspace.settings.test_commands
            commands = (Command(run=command.format(own.run), results=own.results),)
            workspace = workspace.with_settings(evolve(workspace.settings, test_commands=commands))
        tests = [test.id for test in workspace.inventory.tests if test.tags[0].text == wanted]
        report = run_gate(workspace, lambda _: [only_these(workspace, tests)], output=output).report
    return [row.coverage for row in report.rows]


def two_files(project, runner):
    language = LANGUAGES[runner]
    other_file = language.file.replace("a.", "b.").replace("a_", "b_").replace("ATest", "BTest")
    other_head = language.head.replace("ATest", "BTest").replace("TestA", "TestB")
    prepare(project, runner)
    files = {
        language.file: language.source(language.write("first", "REQ-1~1")),
        other_file: language.source(language.write("second", "REQ-2~1"), head=other_head),
    }
    return equipped(project, files, 2)


@pytest.mark.verifies("RUN-4~1")
@pytest.mark.parametrize("runner", [name for name in LANGUAGES if name != "gradle-kotlin"])
def test_only_the_chosen_test_runs(project, monkeypatch, runner):
    assert narrowed_run(two_files(project, runner), monkeypatch, "REQ-2~1") == ["not_run", "covered"]


@pytest.mark.verifies("RUN-4~1")
def test_a_line_that_only_a_shell_understands_runs_whole(project, monkeypatch):
    coverage = narrowed_run(two_files(project, "pytest"), monkeypatch, "REQ-2~1", "{} | cat")
    assert coverage == ["covered", "covered"]


@pytest.mark.parametrize("runner", [name for name in LANGUAGES if not name.startswith("gradle")])
def test_a_failing_test_with_no_tag_is_placed_in_its_source(project, runner):
    language = LANGUAGES[runner]
    untagged = language.write("plain", "REF", language.fails)
    for tag in ('@pytest.mark.verifies("REF")\n', " [verifies REF]", 'println!("[verifies REF]");'):
        untagged = untagged.replace(tag, "")
    prepare(project, runner)
    equipped(project, {language.file: language.source(language.write("first", "REQ-1~1"), untagged)})
    line = next(
        number for number, text in enumerate(project.read(language.file).split("\n"), 1) if "plain" in text
    )
    assert f"{language.file}:{line}" in project.gate().places("failing_test")
