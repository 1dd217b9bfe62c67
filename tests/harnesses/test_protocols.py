"""Payloads as the harnesses send them, and the answers that each takes."""

import json

import pytest

from shallnot.api import HookAnswer, HookCall, HookEvent, Moment
from tests.harnesses.support import NAMES, harness

COMMON = {"session_id": "s", "cwd": "/p"}
COPILOT = {"sessionId": "s", "cwd": "/p", "timestamp": 1, "stop_hook_active": False}
CURSOR = {"conversation_id": "s", "generation_id": "g", "workspace_roots": ["/p"], "status": "completed"}
BLOCK = {"decision": "block", "reason": "Mend it"}
NESTED = BLOCK | {"hookSpecificOutput": {"hookEventName": "Stop"} | BLOCK}
SYSTEM = {"systemMessage": "Not done"}
PROGRESS = {"type": "progress", "message": "Not done"}


def call(payload, moment="stop", **environment):
    return HookCall(moment=Moment(moment), payload=payload, environment=environment)


def running(**task):
    return COMMON | {"background_tasks": [{"status": "running"} | task]}


@pytest.mark.parametrize(
    ("name", "received", "more"),
    [
        (
            "claude",
            call(COMMON | {"prompt_id": "t", "stop_hook_active": True}),
            {"turn": "t", "follows_block": True},
        ),
        ("claude", call(COMMON, CLAUDE_PLUGIN_ROOT="/x", CLAUDE_PROJECT_DIR="/main"), {"route": "plugin"}),
        ("claude", call(CURSOR), {}),
        ("codex", call(COMMON | {"turn_id": "t", "prompt": "Hi"}, "prompt"), {"turn": "t", "prompt": "Hi"}),
        ("copilot", call(COPILOT), {"follows_block": False}),
        ("cursor", call(CURSOR), {}),
        ("cursor", call(CURSOR | {"workspace_roots": ["/c:/p"]}), {"directory": "c:/p"}),
        ("cursor", call(CURSOR | {"workspace_roots": ["/other", "/p"]}), {"directory": ""}),
        (
            "gemini",
            call(COMMON | {"hook_event_name": "AfterAgent", "stop_hook_active": False, "prompt": "Hi"}),
            {},
        ),
        ("stop", call(COMMON | {"hook_event_name": "AfterAgent", "stop_hook_active": False}), {}),
        ("goose", call({"session_id": "s", "message": "Hi"}, "prompt", PLUGIN_ROOT="/p"), {"prompt": "Hi"}),
        ("goose", call({"session_id": "s", "working_dir": "/p"}, PLUGIN_ROOT="/x"), {}),
    ],
)
def test_a_payload_is_read_in_the_kernels_terms(name, received, more):
    assert harness(name).read_event(received) == HookEvent(**{"conversation": "s", "directory": "/p"} | more)


@pytest.mark.verifies("HARNESS-7~1")
@pytest.mark.parametrize(
    ("name", "received", "aside"),
    [
        ("claude", call(running(type="subagent", agent_type="general-purpose")), True),
        ("claude", call(running(type="subagent", status="completed")), False),
        ("claude", call(running(type="shell", command="npm run dev")), False),
        ("claude", call(running(type="teammate", agent_type="reviewer")), False),
        ("claude", call(COMMON | {"agent_type": "reviewer"}), False),
        ("claude", call(COMMON | {"prompt": "<task-notification>\n..."}, "prompt"), True),
        ("claude", call(COMMON | {"parent_agent_id": "a"}), True),
        ("claude", call(CURSOR | {"status": "aborted"}), True),
        ("codex", call(COMMON | {"agent_id": "a", "prompt": "Look"}, "prompt"), True),
        ("copilot", call(COPILOT | {"parentAgentId": "a"}), True),
        ("cursor", call(CURSOR | {"status": "error"}), True),
        ("qwen", call(running(agent_type="general-purpose")), True),
        ("qwen", call(COMMON | {"prompt": ""}, "prompt"), True),
        ("qwen", call(COMMON | {"prompt": "Hi"}, "prompt"), False),
        ("qwen", call(COMMON), False),
    ],
)
def test_only_the_users_prompt_and_the_turns_real_end_count(name, received, aside):
    assert harness(name).read_event(received).aside is aside


@pytest.mark.parametrize("name", [*NAMES, "stop"])
@pytest.mark.parametrize("junk", [None, 7, [[]], [{"status": "running", "type": {}}], {"a": 1}])
def test_fields_of_the_wrong_kind_say_nothing(name, junk):
    keys = ("session_id", "cwd", "stop_hook_active", "workspace_roots", "background_tasks", "status")
    assert harness(name).read_event(call(dict.fromkeys(keys, junk))) == HookEvent()


@pytest.mark.verifies("HARNESS-1~1")
@pytest.mark.parametrize(
    ("name", "received", "block", "notice"),
    [
        *(
            (name, call(COMMON), BLOCK, [SYSTEM])
            for name in ("stop", "codex", "factory", "gemini", "opencode", "qwen")
        ),
        ("claude", call(COMMON), NESTED, [SYSTEM]),
        pytest.param(
            "claude", call(COMMON, COPILOT_CLI="1"), NESTED, [SYSTEM], id="claude started by copilot"
        ),
        pytest.param(
            "claude", call(COPILOT, COPILOT_CLI="1"), BLOCK, [PROGRESS], id="copilot on claude's file"
        ),
        ("copilot", call(COPILOT, COPILOT_CLI="1"), BLOCK, [PROGRESS]),
        pytest.param("copilot", call(COMMON | {"timestamp": "2027"}), NESTED, [SYSTEM], id="vs code"),
        ("cursor", call(CURSOR), {"followup_message": "Mend it"}, [{}]),
        ("goose", call(COMMON), BLOCK, []),
    ],
)
def test_each_harness_gets_the_answer_that_it_takes(name, received, block, notice):
    def lines(**answer):
        return list(map(json.loads, harness(name).write_answer(received, HookAnswer(**answer)).splitlines()))

    assert lines(block="Mend it") == [block]
    assert lines(notice="Not done") == notice
    assert not any(lines())


def test_an_answer_is_one_line_in_any_code_page():
    reason = 'a "quote" › and\na line'
    answer = harness("stop").write_answer(call({}), HookAnswer(block=reason))
    assert answer.isascii()
    assert answer.count("\n") == 1
    assert json.loads(answer)["reason"] == reason
