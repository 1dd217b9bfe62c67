"""`init` and `doctor`."""

import json
import shutil

import pytest

from tests.harnesses.claude_plugin import PLUGIN, wanted_files
from tests.support.junit import case, junit
from tests.support.runners import PYTHON

TESTS = {PYTHON.file: PYTHON.source(PYTHON.write("a", "REQ-1~1")), "specs/a.md": "REQ-1: It SHALL add."}
SETTINGS = ".claude/settings.json"


@pytest.mark.verifies("INIT-1~1")
def test_one_init_equips_a_project_and_a_second_changes_nothing(project):
    before = project.write(TESTS | {".codex/config.toml": ""}).files()
    assert project.run("init", "--check").code == 1
    assert project.files() == before
    assert "/hooks" in project.run("init").out
    after = project.files()
    assert {"shallnot.yaml", "AGENTS.md", "CLAUDE.md", SETTINGS, ".codex/hooks.json"} < set(after)
    assert ".cursor/hooks.json" not in after
    assert "@pytest.mark.verifies" in project.read(".agents/skills/shallnot/SKILL.md")
    assert project.run("init").code == 0
    assert project.files() == after
    assert project.gate().code == 0


@pytest.mark.verifies("INIT-2~1")
def test_the_users_text_encoding_and_line_ends_are_kept(project):
    agents, settings = "\ufeff# Ours é\r\n".encode("utf-16-le"), b'\xef\xbb\xbf{\r\n\t"model": "big"\r\n}\r\n'
    config = "version: 1  # ours\nspecs: [specs]\n"
    project.write(TESTS | {"AGENTS.md": agents, SETTINGS: settings, "shallnot.yaml": config}).run("init")
    files = project.files()
    assert files["AGENTS.md"].startswith(agents)
    assert files[SETTINGS].startswith(settings[:20])
    assert files[SETTINGS].count(b"\n") == files[SETTINGS].count(b"\r\n") > 3
    assert project.read("shallnot.yaml") == config


@pytest.mark.verifies("INIT-2~1")
@pytest.mark.parametrize(
    "broken", [{SETTINGS: "{,}"}, {"AGENTS.md": "<!-- shallnot:begin -->"}, {"shallnot.yaml": "?"}]
)
def test_a_file_that_cannot_be_parsed_stops_every_write(project, broken):
    before = project.write(TESTS | broken).files()
    assert next(iter(broken)) in project.run("init").refusal
    assert project.files() == before


@pytest.mark.verifies("HARNESS-5~1")
def test_the_go_tools_entries_are_taken_over(project):
    hooks = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "shallnot hook claude-stop"}]}]}}
    section = "Ours\n\n<!-- shallnot:begin -->\nOld words\n<!-- shallnot:end -->\n"
    project.write(TESTS | {SETTINGS: json.dumps(hooks), "AGENTS.md": section}).run("init")
    agents = project.read("AGENTS.md")
    assert project.read(SETTINGS).count("claude-stop") == 1
    assert agents.count("shallnot:begin") == 1
    assert "Old" not in agents


@pytest.mark.verifies("INIT-2~1")
def test_nothing_is_written_through_a_link_that_leaves_the_repository(project):
    project.write(TESTS | {"../shared/AGENTS.md": "For all projects\n"}).commit()
    (project.root / "AGENTS.md").symlink_to("../shared/AGENTS.md")
    assert "AGENTS.md leads out of the repository" in project.run("init").out
    assert project.read("../shared/AGENTS.md") == "For all projects\n"


def test_a_project_that_gets_its_tests_later_is_completed(project):
    assert "No test runner was found" in project.run("init").out
    project.write(TESTS).run("init")
    assert project.gate().code == 0


def test_doctor_runs_each_hook_command(project):
    project.write(TESTS).run(
        "init", "--hooks", "claude,codex,copilot,cursor,factory,gemini,goose,opencode,qwen"
    )
    run = project.run("doctor")
    assert run.code == 0, run.out
    assert run.out.count("hook commands ran") == 9, run.out
    folders = [
        folder
        for folder in project.environment["PATH"].split(":")
        if not shutil.which("shallnot", path=folder)
    ]
    run = project.run("doctor", env={"PATH": ":".join(folders)})
    assert run.code == 1
    assert "put shallnot on PATH" in run.out


def test_doctor_explains_a_results_file(project):
    run = project.write({"r.xml": junit(case("a", "<aborted/>"))}).run("doctor", "--results", "r.xml")
    assert run.code == 1
    assert "r.xml:2: <aborted> is unknown in <testcase>" in run.out


@pytest.mark.verifies("HARNESS-8~1")
def test_the_claude_plugin_has_what_init_writes():
    """To mend it: python -m tests.harnesses.claude_plugin"""
    assert {name: (PLUGIN / name).read_text("utf-8") for name in wanted_files()} == wanted_files()
