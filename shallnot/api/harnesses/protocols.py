"""The payloads and answers that harnesses share.

Some harnesses also run the hooks in another's settings, so a call is read by what it holds, not by
the name that it was installed under.
"""

import re
from collections.abc import Mapping
from typing import Any
lazy import json

from shallnot.model.harnesses import HookAnswer, HookCall, HookEvent, Moment


def _text(payload: Mapping[str, Any], *keys: str) -> str:
    """The first of these fields that holds text."""
    for value in map(payload.get, keys):
        if value and isinstance(value, str):
            return value
    return ""


def read_event(call: HookCall) -> HookEvent:
    """Reads the fields that harnesses have in common, under each of their spellings."""
    payload = call.payload
    prompt = ""
    if call.moment is Moment.PROMPT:
        prompt = _text(payload, "prompt", "message")
    return HookEvent(
        conversation=_text(payload, "conversation_id", "session_id", "sessionId"),
        directory=_text(payload, "cwd", "working_dir") or _workspace(payload),
        prompt=prompt,
        turn=_text(payload, "prompt_id", "turn_id"),
        follows_block=_follows_block(payload),
        aside=_is_aside(call),
        read_only=payload.get("permission_mode") == "plan",
        cleared=payload.get("source") == "clear",
    )


def _follows_block(payload: Mapping[str, Any]) -> bool | None:
    active = payload.get("stop_hook_active")
    # After `AfterAgent` has blocked, the flag is false again as soon as the agent calls a tool.
    if isinstance(active, bool) and payload.get("hook_event_name") != "AfterAgent":
        return active
    return None


def _workspace(payload: Mapping[str, Any]) -> str:
    """Of several roots, the one that owns the hook is its working directory."""
    match payload.get("workspace_roots"):
        case [str(root)]:
            return re.sub(r"^/(?=[A-Za-z]:)", "", root)
    return ""


def _is_aside(call: HookCall) -> bool:
    payload = call.payload
    if _text(payload, "parentAgentId", "parent_agent_id"):
        return True
    if call.moment is Moment.PROMPT:
        report = _text(payload, "prompt").startswith("<task-notification>")
        return report or bool(_text(payload, "agent_id"))
    tasks = payload.get("background_tasks")
    awaited = isinstance(tasks, list) and any(map(_is_awaited, tasks))
    return awaited or payload.get("status") in ("aborted", "error")


def _is_awaited(task: object) -> bool:
    """Work that wakes the agent when it ends. A background shell is no such work: a server never ends."""
    if not isinstance(task, dict) or task.get("status") != "running":
        return False
    if "type" in task:
        return task["type"] in ("subagent", "workflow")
    return "agent_type" in task


def json_line(fields: Mapping[str, object]) -> str:
    """The fields that are not empty, as one line of ASCII. With none, no output."""
    kept = {key: value for key, value in fields.items() if value}
    if not kept:
        return ""
    return json.dumps(kept) + "\n"


def flat_answer(call: HookCall, answer: HookAnswer) -> str:
    """`decision`, `reason` and `systemMessage`, and no key that a strict harness would fail on."""
    return json_line(_decision(answer) | {"systemMessage": answer.notice})


def portable_answer(call: HookCall, answer: HookAnswer) -> str:
    """The answer for settings that several harnesses read: flat, and again in `hookSpecificOutput`."""
    decision = _decision(answer)
    # Only a harness that shows progress lines sets this variable. Its children inherit it, but send no time.
    if call.environment.get("COPILOT_CLI") and "timestamp" in call.payload:
        progress = json_line({"type": answer.notice and "progress", "message": answer.notice})
        return progress + json_line(decision)
    nested = decision and {"hookEventName": "Stop", **decision}
    return json_line({**decision, "hookSpecificOutput": nested, "systemMessage": answer.notice})


def _decision(answer: HookAnswer) -> dict[str, object]:
    if not answer.block:
        return {}
    return {"decision": "block", "reason": answer.block}
