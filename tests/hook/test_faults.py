"""Whatever goes wrong, the hook does not loop, leaves no process behind, and never says that all is well."""

import json
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.conversation import Conversation
from tests.support.project import SCRIPTS

pytestmark = [pytest.mark.verifies("HOOK-6~1"), pytest.mark.slow]

HANGS = "sleep 600 & echo $! > ../child; wait"


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def has_ended(project):
    status = Path("/proc", project.read("../child").strip(), "stat")
    try:
        return status.read_text().split()[2] == "Z"
    except OSError:
        return True


@pytest.mark.parametrize(
    "stdin", [b"", b"{", b"[]", b"\xff\x00\x01", b"[" * 10**5], ids=lambda each: each[:3]
)
def test_broken_input_is_gated_and_capped(red_chat, project, stdin):
    answers = [project.run("hook", "stop", stdin=stdin).json for _ in range(4)]
    assert [answer.get("decision") for answer in answers] == ["block"] * 3 + [None]
    assert "not done" in answers[-1]["systemMessage"]


def test_a_state_folder_that_cannot_be_made_blocks_only_where_that_cannot_loop(red_chat, project):
    project.write({"../user/state": "a file"})
    assert red_chat.prompt().edit().stop(stop_hook_active=False).block
    for answer in (red_chat.stop(stop_hook_active=True), red_chat.stop()):
        assert not answer.block
        assert "not done" in answer.notice
        assert "cannot keep its state" in answer.notice


def test_state_that_is_lost_between_blocks_ends_the_turn_as_not_done(red_chat, project):
    assert red_chat.prompt().edit().stop(stop_hook_active=False).block
    shutil.rmtree(project.root.parent / "user/state")
    assert "not done" in red_chat.stop(stop_hook_active=True).notice


def test_a_hanging_suite_blocks_once_and_is_then_not_verified(chat, project):
    chat.prompt()
    project.write({"suite.sh": HANGS})
    hurry = {"SHALLNOT_HOOK_DEADLINE": "4"}
    assert "`sh suite.sh` was still running" in chat.stop(env=hurry).block
    assert chat.stop(env=hurry).notice.startswith("shallnot: not verified")
    assert eventually(lambda: has_ended(project))


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_killed_hook_leaves_no_process_and_the_turn_stays_open(red_chat, project, ending):
    suite = project.read("suite.sh")
    project.write({"suite.sh": f"if [ ! -e ../child ]; then {HANGS}; fi; {suite}"})
    red_chat.prompt().edit()
    pipe = subprocess.PIPE
    hook = subprocess.Popen(
        [SCRIPTS / "shallnot", "hook", "stop"],
        cwd=project.root,
        env=project.environment,
        stdin=pipe,
        stdout=pipe,
    )
    with hook:
        hook.stdin.write(json.dumps({"session_id": red_chat.name}).encode())
        hook.stdin.close()
        assert eventually(lambda: (project.root / "../child").exists() and project.read("../child"))
        getattr(hook, ending)()
        assert b"PASS" not in hook.stdout.read()
    assert eventually(lambda: has_ended(project))
    assert red_chat.prompt().stop().block


@pytest.mark.verifies("HARNESS-3~1")
@pytest.mark.parametrize("events", [("claude-stop", "claude-stop"), ("claude-stop", "copilot-stop")])
def test_two_hooks_of_one_stop_run_the_tests_once_and_count_once(red_chat, project, events):
    at_once = events[0] == events[1]
    project.append("suite.sh", "sleep 1.5\n" * at_once)
    red_chat.prompt().edit()
    with ThreadPoolExecutor(2 if at_once else 1) as pool:
        stops = [[bool(answer.block) for answer in pool.map(red_chat.send, events)] for _ in range(4)]
    assert stops == [[True, True]] * 3 + [[False, False]]
    assert red_chat.runs == 4


def test_two_conversations_never_run_the_suite_at_once(red_chat, project):
    project.write({"suite.sh": "mkdir ../busy || exit 9; sleep 0.5; cp outcome.xml junit.xml; rmdir ../busy"})
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda name: Conversation(project, name).stop(), "ab"))
    assert ["uncovered_requirement" in answer.block for answer in answers] == [True, True]


def test_a_fault_of_the_hook_is_told_and_traps_nobody(red_chat, project):
    answer = red_chat.send("unheard-stop")
    assert not answer.block
    assert "not verified" in answer.notice
    assert [project.run("hook", *arguments).code for arguments in ((), ("--x",), ("stop", "x"))] == [1, 1, 1]
