"""shallnot's end-of-turn hook for Claude Code."""

from collections.abc import Iterator
from functools import partial

lazy from shallnot.api import Harness, HookCall, HookEvent, Setup, evolve, hookimpl
lazy from shallnot.api.harnesses import HookFile, command_entry, portable_answer, read_event

# Copilot CLI and Cursor run the hooks in this file too, and so may VS Code.
HOOKS = HookFile(path=".claude/settings.json", entry=partial(command_entry, "claude"))
STEP = "Start Claude Code in this folder, not below it, and trust the folder when asked."


def read(call: HookCall) -> HookEvent:
    """The plugin and the project's settings hold the same line, and one stop fires both."""
    event = read_event(call)
    if call.environment.get("CLAUDE_PLUGIN_ROOT"):
        return evolve(event, route="plugin")
    return event


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(
        name="claude",
        title="Claude Code",
        variables=("CLAUDE*",),
        read_event=read,
        write_answer=portable_answer,
        install=lambda project: Setup(edits=(HOOKS.edit(),), steps=(STEP,)),
        installed_commands=HOOKS.commands,
        signs=(".claude", "CLAUDE.md"),
        default=True,
    )
