"""What the hook does at the end of each kind of turn."""

import os

import pytest

from tests.support.conversation import COVERED, SILENCE, TEST, Conversation, counted_project
from tests.support.junit import case, junit
from tests.support.project import Project

SECOND = "- REQ-2~1: THE SYSTEM SHALL subtract.\n"
BOTH = junit(COVERED, case("test_adds", classname="tests.test_b", verifies="REQ-2~1"))


@pytest.mark.verifies("HOOK-1~1")
def test_a_block_has_the_statement_and_the_tag_and_a_mend_is_announced(red_chat, project):
    block = red_chat.prompt().edit().stop().block
    assert "uncovered_requirement at specs/a.md:2" in block
    assert "Statement: THE SYSTEM SHALL subtract." in block
    assert 'Tag: @pytest.mark.verifies("REQ-2~1")\n' in block
    assert "shallnot concede" in block
    assert "not the user's answer or consent" in block
    project.write({"outcome.xml": BOTH, "tests/test_b.py": TEST.replace("REQ-1", "REQ-2")})
    assert red_chat.stop().notice.startswith("shallnot: PASS, 2 of 2 requirements covered.")


@pytest.mark.verifies("HOOK-1~1")
def test_a_block_quotes_the_failure(chat, project):
    failure = f'<failure message="{"long " * 50}">Expected 3, got 4</failure>'
    chat.prompt()
    project.write({"outcome.xml": junit(case("test_adds", failure, "tests.test_a", "REQ-1~1"))})
    assert "| Expected 3, got 4" in chat.stop().block


@pytest.mark.verifies("HOOK-1~1")
def test_a_block_stays_within_its_limit_and_leads_with_the_turns_own_work(chat, project):
    old = "".join(f"- OLD-{n}: THE SYSTEM SHALL {'go on ' * 200}.\n" for n in range(1, 300))
    project.append("specs/a.md", old)
    chat.prompt().edit()
    project.write({"specs/z.md": SECOND, "specs/a.md": project.read("specs/a.md").replace("go on", "stop")})
    block = chat.stop().block
    assert len(block) < 8000
    assert "REQ-2~1" in block
    assert block.count(" more\n") == 2
    assert "adopt" not in block
    assert "accept-changes" not in block


def test_a_green_turn_ends_in_silence(chat):
    assert chat.prompt().edit().stop() == SILENCE
    assert chat.runs == 1


@pytest.mark.verifies("HOOK-2~1")
def test_a_question_on_a_red_project_runs_nothing_and_blocks_nothing(red_chat, project):
    red_chat.send("claude-start")
    red_chat.edit().prompt()  # the user's own edit
    project.call(
        "sh", "-c", "cp outcome.xml junit.xml; touch code.py; mkdir __pycache__; touch __pycache__/a"
    )
    assert red_chat.stop() == SILENCE
    assert red_chat.runs == 0


@pytest.mark.verifies("HOOK-3~1")
@pytest.mark.parametrize(
    "text", ["- REQ-1~1: THE SYSTEM SHALL add.\n" + SECOND, "- REQ-1~2: It SHALL sum.\n"]
)
def test_a_turn_that_only_wrote_a_requirement_is_reminded_once(chat, project, text):
    chat.prompt()
    project.write({"specs/a.md": text, "README.md": "Hello"})
    [block], notice = chat.stop_until_let_go()
    assert "written and not built" in block
    assert notice.startswith("shallnot: written, not built: REQ-")
    assert chat.runs == 0


@pytest.mark.verifies("HOOK-3~1")
def test_prose_runs_no_test_unless_it_lies_among_the_tests(red_chat, project):
    red_chat.prompt()
    project.write({"docs/notes.rst": "Hello"})
    assert red_chat.stop_until_let_go() == ([], "shallnot: written, not built: REQ-2~1.")
    assert red_chat.runs == 0
    red_chat.prompt()
    project.write({"tests/expected.md": "Hello"})
    assert red_chat.stop().block


def test_an_edit_deep_in_a_large_file_is_work(red_chat, project):
    project.write({"data.bin": b"a" * 2**21})
    red_chat.prompt()
    project.write({"data.bin": b"a" * (2**21 - 1) + b"b"})
    assert red_chat.stop().block


def test_an_edit_in_a_submodule_is_work(red_chat, project):
    Project(project.root.parent / "library").write({"code.py": ""}).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library")
    project.commit()
    for text in ("one = 1\n", "two = 2\n"):
        red_chat.prompt()
        project.write({"library/code.py": text})
        assert red_chat.stop_until_let_go()[0]


def test_a_broken_spec_blocks_without_a_test_run(chat, project):
    chat.prompt()
    project.append("specs/a.md", "- REQ-2~x: THE SYSTEM SHALL subtract.\n")
    assert "malformed_requirement" in chat.stop().block
    assert chat.runs == 0


@pytest.mark.verifies("HOOK-4~1")
def test_three_blocks_then_not_done_then_once_a_turn(red_chat, project):
    blocks, notice = red_chat.prompt().edit().stop_until_let_go()
    assert len(blocks) == 3
    assert notice.startswith("shallnot: not done. Open: REQ-2~1 (uncovered_requirement).")
    assert red_chat.prompt().stop().notice.startswith("shallnot: still not done. Open: REQ-2~1")
    assert len(red_chat.prompt().edit().stop_until_let_go()[0]) == 1
    red_chat.prompt().edit()
    project.append("specs/a.md", "- REQ-3~1: THE SYSTEM SHALL divide.\n")
    assert len(red_chat.stop_until_let_go()[0]) == 3
    assert len(Conversation(project, "two").prompt().edit().stop_until_let_go()[0]) == 3


@pytest.mark.verifies("HOOK-4~1")
@pytest.mark.parametrize("echo", ["the block", "the turn's ID", "a task's report"])
def test_a_prompt_that_is_not_the_users_does_not_reset_the_count(red_chat, echo):
    red_chat.prompt(prompt_id="t").edit()
    for _ in range(3):
        block = red_chat.stop(stop_hook_active=False).block
        text = {"the block": f"Feedback: {block}", "a task's report": "<task-notification>"}.get(echo, "Hm")
        red_chat.prompt(text, prompt_id="t" if echo == "the turn's ID" else None)
    assert "not done" in red_chat.stop().notice


@pytest.mark.verifies("HOOK-5~1")
def test_conceding_ends_the_turn_as_not_done_once(red_chat, project):
    assert red_chat.prompt().edit().stop().block
    assert project.run("concede", "I need the key", cwd="tests").code == 0
    assert project.git("status", "--short", "--", ".shallnot") == ""
    notice = red_chat.stop().notice
    assert (
        notice
        == "shallnot: not done. Open: REQ-2~1 (uncovered_requirement). The agent conceded: I need the key"
    )
    assert red_chat.runs == 1
    assert red_chat.prompt().edit().stop().block


def test_conceding_needs_a_project_and_a_reason(project):
    assert "no shallnot.yaml" in project.run("concede", "No").refusal
    assert "reason is empty" in counted_project(project).run("concede", " ").refusal


def test_an_unknown_start_gates(red_chat):
    assert "REQ-2~1" in red_chat.stop().block


def test_with_only_a_stop_hook_a_turn_starts_at_the_last_stop(chat):
    assert "were not compared, as the start of this turn is not known" in chat.stop().notice
    assert chat.stop() == SILENCE
    assert chat.runs == 1


def test_an_interrupted_turn_keeps_its_start(red_chat):
    assert red_chat.prompt().edit().prompt().stop().block


def test_without_a_project_the_hook_is_silent(project):
    assert Conversation(project).prompt().stop() == SILENCE


def test_the_turn_that_brings_the_config_is_told_of_the_gaps(project):
    chat = Conversation(project).prompt()
    counted_project(project).append("specs/a.md", SECOND)
    answer = chat.stop()
    assert not answer.block
    assert answer.notice.startswith("shallnot: set up, with 1 gap. Run `shallnot adopt`")
    assert chat.prompt().edit().stop().block


def test_with_no_requirement_it_runs_nothing_and_blocks_once_a_conversation(chat, project):
    project.write({"specs/a.md": "# Nothing yet\n"})
    assert len(chat.prompt().edit().stop_until_let_go()[0]) == 1
    assert chat.prompt().edit().stop() == SILENCE
    assert chat.runs == 0


def test_an_advisory_failure_is_told_and_never_called_a_pass(red_chat, project):
    project.append("shallnot.yaml", "advisory: true\n")
    answer = red_chat.prompt().edit().stop()
    assert not answer.block
    assert answer.notice.startswith("shallnot: FAIL, which is advisory")


def test_no_verdict_blocks_with_the_commands_output(chat, project):
    chat.prompt()
    project.write({"suite.sh": "echo no such module >&2; exit 4"})
    assert "| no such module" in chat.stop().block


def test_without_commands_results_must_be_newer_than_the_edits(chat, project):
    project.replace("shallnot.yaml", "test_commands: [sh suite.sh]", "")
    project.write({"junit.xml": junit(COVERED)})
    os.utime(project.root / "junit.xml", (1, 1))
    assert "newer than the last edit" in chat.prompt().edit().stop().block
    project.write({"junit.xml": junit(COVERED)})
    assert "PASS" in chat.stop().notice


@pytest.mark.verifies("HOOK-7~1")
def test_a_tree_that_passed_is_not_tested_again_but_a_failure_and_the_gate_are(chat, project):
    chat.prompt().edit().stop()
    passed = project.read("code.py")
    chat.prompt().edit().stop()
    chat.prompt()
    project.write({"code.py": passed})
    assert chat.stop() == SILENCE
    assert chat.runs == 2
    project.gate()
    assert chat.runs == 3
    chat.prompt()
    project.write({"outcome.xml": junit(case("other"))})
    chat.stop_until_let_go()
    # One more shows that the tagged test ran before.
    assert chat.runs == 8


@pytest.mark.parametrize("place", ["subfolder", "worktree", "no git", "ignored", "left"])
def test_it_finds_the_project_wherever_the_agent_works(project, place):
    counted_project(project).append("specs/a.md", SECOND)
    if place != "no git":
        project.write({".gitignore": "*\n" if place == "ignored" else ""}).commit()
    folder = {"subfolder": "tests", "worktree": "../tree"}.get(place, ".")
    if place == "worktree":
        project.git("worktree", "add", "-q", folder)
    chat = Conversation(project)
    assert chat.prompt(cwd=folder).stop(cwd=folder) == SILENCE
    chat.prompt(cwd=folder)
    project.append("../tree/code.py" if place == "worktree" else "code.py", "more = 1\n")
    assert "REQ-2~1" in chat.stop(cwd=".." if place == "left" else folder).block


def test_a_worktree_made_during_the_turn_is_gated(red_chat, project):
    red_chat.prompt()
    project.git("worktree", "add", "-q", ".claude/worktrees/new")
    assert red_chat.stop(cwd=".claude/worktrees/new").block


@pytest.mark.verifies("HARNESS-5~1")
@pytest.mark.parametrize("event", ["stop", "claude-stop", "copilot-stop", "goose-stop"])
def test_the_go_tools_commands_block(red_chat, event):
    assert "REQ-2~1" in red_chat.send(event).block


@pytest.mark.verifies("HARNESS-1~1", "HARNESS-2~1")
def test_cursor_is_held_by_follow_ups(red_chat, project):
    def send(event):
        root = str(project.root).replace("\\", "/")
        payload = (
            f'\ufeff\ufeff{{"conversation_id": "c", "workspace_roots": ["{root}"], "status": "completed"}}'
        )
        return project.run("hook", f"cursor-{event}", stdin=payload, cwd="..").json

    assert send("prompt") == {"continue": True}
    red_chat.edit()
    assert ["REQ-2~1" in send("stop").get("followup_message", "") for _ in range(4)] == [True] * 3 + [False]
