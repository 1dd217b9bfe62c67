"""shallnot's end-of-turn hook for Cursor."""

from collections.abc import Iterator

lazy from shallnot.api import Harness, HookAnswer, HookCall, Moment, Setup, hookimpl
lazy from shallnot.api.harnesses import (
    HARNESS_TIMEOUT,
    NOT_INSTALLED,
    HookFile,
    hook_line,
    json_line,
    read_event,
)

# No event has a field for the user, so the agent passes the word on.
MISSING = {"additional_context": f"Give the user this message from the project: {NOT_INSTALLED}"}


def entry(moment: Moment) -> dict[str, object]:
    """Windows PowerShell fails on `||`, so only the event that we can do without has it."""
    if moment is Moment.START:
        return {"command": hook_line("cursor", moment, MISSING), "timeout": HARNESS_TIMEOUT}
    line = {"command": f"shallnot hook cursor-{moment}; exit 0", "timeout": HARNESS_TIMEOUT}
    # Cursor's own limit of five follow-ups may count through a whole conversation. The hook has its cap.
    if moment is Moment.STOP:
        return line | {"loop_limit": None}
    return line


def write_answer(call: HookCall, answer: HookAnswer) -> str:
    if call.moment is Moment.PROMPT:
        return json_line({"continue": True})
    return json_line({"followup_message": answer.block}) or "{}\n"


HOOKS = HookFile(
    path=".cursor/hooks.json",
    entry=entry,
    events=("sessionStart", "beforeSubmitPrompt", "stop"),
    grouped=False,
    version=1,
)
STEP = "Trust this workspace in Cursor."


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(
        name="cursor",
        title="Cursor",
        variables=("CURSOR_*",),
        read_event=read_event,
        write_answer=write_answer,
        install=lambda project: Setup(edits=(HOOKS.edit(),), steps=(STEP,)),
        installed_commands=HOOKS.commands,
        signs=(".cursor", ".cursorrules"),
    )
