"""The promises of a harness."""

from collections.abc import Mapping
from typing import Any

from shallnot.files.paths import ProjectView
from shallnot.model.harnesses import HookAnswer, HookCall, Moment
from shallnot.testing.common import apply_edits, find, require, scratch_project


def check_harness(name: str, stop: Mapping[str, Any]) -> None:
    """`stop` is the payload that the real harness sends at the end of a turn."""
    with scratch_project({}) as workspace:
        harness = find(workspace.plugins.harnesses, name)
        project = ProjectView(workspace.tree)
        if harness.install:
            apply_edits(harness.install(project).edits, workspace)
            find_lines = harness.installed_commands
            require(
                find_lines and any(f"hook {name}-stop" in line for line in find_lines(project)),
                "`installed_commands` must find its stop hook",
            )
    call = HookCall(moment=Moment.STOP, payload=stop, environment={})
    event = harness.read_event(call)
    require(event.conversation and not event.aside, "a stop must name its conversation, and be no aside")
    for junk in (None, 7, "", [None], {"a": 1}):
        for moment in Moment:
            odd = harness.read_event(
                HookCall(moment=moment, payload=dict.fromkeys(stop, junk), environment={})
            )
            require(
                isinstance(odd.conversation, str) and isinstance(odd.directory, str),
                "junk must read as nothing",
            )
    blocked = harness.write_answer(call, HookAnswer(block="Why"))
    noticed = harness.write_answer(call, HookAnswer(notice="So"))
    require("Why" in blocked, "a block must carry its reason")
    require(noticed != blocked.replace("Why", "So"), "a notice must not block")
