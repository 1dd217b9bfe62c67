"""What each harness writes into a project."""

import json
import shutil
import subprocess

import pytest

from shallnot.api import NoVerdictError
from shallnot.api.harnesses import NOT_INSTALLED
from tests.harnesses.support import NAMES, Files, commands, equipped, harness

THEIRS = {"type": "command", "command": "make lint"}
OLD = {"type": "command", "command": "shallnot hook stop", "timeout": 600}
OLD_COPILOT = {"type": "command", "timeoutSec": 600} | dict.fromkeys(
    ("bash", "powershell"), "shallnot hook copilot-stop"
)


def grouped(*entries, event="Stop"):
    return {"hooks": {event: [{"hooks": list(entries)}]}}


#: The file of each harness as the Go tool leaves it, with a hook of the user's beside its own.
EARLIER = {
    "claude": (".claude/settings.json", grouped(THEIRS, OLD | {"command": "shallnot hook claude-stop"})),
    "codex": (".codex/hooks.json", grouped(THEIRS, OLD)),
    "copilot": (".github/hooks/shallnot.json", {"version": 1, "hooks": {"agentStop": [THEIRS, OLD_COPILOT]}}),
    "cursor": (
        ".cursor/hooks.json",
        {"version": 1, "hooks": {"stop": [THEIRS, {"command": "shallnot hook cursor-stop"}]}},
    ),
    "factory": (".factory/hooks.json", grouped(THEIRS, OLD)["hooks"]),
    "gemini": (".gemini/settings.json", grouped(THEIRS, OLD | {"timeout": 600_000}, event="AfterAgent")),
    "goose": (".agents/plugins/shallnot/hooks/hooks.json", grouped(THEIRS, OLD)),
    "qwen": (".qwen/settings.json", grouped(THEIRS, OLD)),
}


def entries(value):
    """Every hook entry in parsed settings."""
    if isinstance(value, dict) and value.keys() & {"command", "bash"}:
        return [value]
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [entry for each in inside for entry in entries(each)]


@pytest.mark.verifies("HARNESS-4~1")
@pytest.mark.parametrize("name", NAMES)
def test_a_second_install_changes_nothing(name):
    project = equipped(name)
    assert commands(name, Files()) == []
    assert commands(name, project)[-1].startswith(f"shallnot hook {name}-stop")
    assert equipped(name, project) == project


@pytest.mark.verifies("HARNESS-5~1")
@pytest.mark.parametrize("name", EARLIER)
def test_the_go_tools_entry_is_taken_over_and_the_users_is_kept(name):
    path, settings = EARLIER[name]
    after = entries(json.loads(equipped(name, {path: json.dumps(settings, indent=2)})[path]))
    start, prompt, stop = entries(json.loads(equipped(name)[path]))
    assert after == [THEIRS, stop, start, prompt]


@pytest.mark.verifies("HARNESS-5~1")
def test_the_go_tools_opencode_plugin_is_replaced_and_a_strangers_is_not():
    path = ".opencode/plugins/shallnot.js"
    earlier = Files({path: "await $`shallnot hook stop`\n"})
    assert commands("opencode", earlier) == []
    assert equipped("opencode", earlier) == equipped("opencode")
    with pytest.raises(NoVerdictError, match="not shallnot's plugin"):
        equipped("opencode", {path: "export const Mine = 1\n"})


@pytest.mark.verifies("HARNESS-4~1")
@pytest.mark.parametrize(
    "line",
    ["uv run shallnot hook claude-stop", '"$HOME/my tools/shallnot" hook stop', "shallnot hook stop; say"],
)
def test_a_line_of_the_users_own_is_kept_and_gains_the_timeout(line):
    path = ".claude/settings.json"
    project = equipped("claude", {path: json.dumps(grouped({"type": "command", "command": line}))})
    assert entries(json.loads(project[path])["hooks"]["Stop"]) == [OLD | {"command": line}]
    assert commands("claude", project)[-1] == line


@pytest.mark.verifies("HARNESS-4~1")
@pytest.mark.parametrize("name", EARLIER)
def test_comments_are_kept_where_the_harness_reads_them_and_refused_elsewhere(name):
    path, text = EARLIER[name][0], '// ours\n{\n  "model": "big" // for now\n}\n'
    if name in ("factory", "gemini", "qwen"):
        assert equipped(name, {path: text})[path].startswith('// ours\n{\n  "model": "big", // for now\n')
    else:
        with pytest.raises(NoVerdictError, match=f"{path}:1: .* comments"):
            equipped(name, {path: text})


@pytest.mark.parametrize(
    "settings", [{"hooks": []}, {"hooks": {"Stop": {}}}, {"hooks": {"Stop": ["x"]}}, grouped("make lint")]
)
def test_hooks_of_another_shape_are_refused(settings):
    with pytest.raises(NoVerdictError, match=r"settings.json:1: `hooks.*` must be"):
        equipped("claude", {".claude/settings.json": json.dumps(settings)})


def test_droids_hooks_go_where_the_project_keeps_its_own():
    settings = {".factory/settings.json": json.dumps(grouped(THEIRS))}
    project = equipped("factory", settings)
    assert list(project) == [".factory/settings.json"]
    assert len(commands("factory", project)) == 3
    assert commands("factory", Files(project | {".factory/hooks.json": "{}"})) == []
    assert ".factory/hooks.json" in equipped("factory", {".factory/settings.json": '{"model": "big"}'})


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, ["GEMINI.md", "AGENTS.md"]),
        ("RULES.md", ["RULES.md", "AGENTS.md"]),
        (["A.md", "B.md"], ["A.md", "B.md", "AGENTS.md"]),
        ("AGENTS.md", "AGENTS.md"),
        (["AGENTS.md", "GEMINI.md"], ["AGENTS.md", "GEMINI.md"]),
    ],
)
def test_gemini_reads_agents_md_beside_what_it_read_before(before, after):
    path = ".gemini/settings.json"
    project = equipped("gemini", {path: json.dumps({"context": {"fileName": before}})})
    assert json.loads(project[path])["context"]["fileName"] == after


@pytest.mark.parametrize("name", EARLIER)
def test_every_entry_waits_ten_minutes_in_its_harnesss_unit(name):
    key = "timeoutSec" if name == "copilot" else "timeout"
    found = [entry[key] for entry in entries(json.loads(equipped(name)[EARLIER[name][0]]))]
    assert found == [600_000 if name in ("gemini", "qwen") else 600] * 3


def test_codexs_entry_stays_the_one_that_users_approved():
    """Any change to it switches the hook off, without a word, until each user approves it again."""
    assert entries(json.loads(equipped("codex")[".codex/hooks.json"]))[-1] == {
        "type": "command",
        "command": 'shallnot hook codex-stop || echo \'{"systemMessage": "shallnot did not run, so this turn '
        "is not verified. Install shallnot and put it on PATH.\"}'",
        "timeout": 600,
        "commandWindows": "shallnot hook codex-stop",
    }
    assert "/hooks" in harness("codex").install(Files()).steps[0]


@pytest.mark.verifies("HARNESS-6~1")
@pytest.mark.parametrize("name", EARLIER)
def test_without_the_command_no_line_blocks_and_one_says_why(name, tmp_path):
    runs = [
        subprocess.run(
            [shutil.which("sh"), "-c", line], env={"PATH": str(tmp_path)}, capture_output=True, text=True
        )
        for line in commands(name, equipped(name))
    ]
    assert {run.returncode for run in runs} == {1 if name == "goose" else 0}
    answers = [json.loads(run.stdout) for run in runs if run.stdout]
    if name in ("gemini", "goose"):
        assert answers == []
        assert "shallnot" in runs[-1].stderr
    else:
        [answer] = answers
        assert NOT_INSTALLED in answer["additional_context" if name == "cursor" else "systemMessage"]
        assert "decision" not in answer


def test_opencodes_plugin_has_the_same_words_for_a_missing_command():
    assert f'"{NOT_INSTALLED}"' in equipped("opencode")[".opencode/plugins/shallnot.js"]
