"""shallnot's end-of-turn hook for Qwen Code."""

from collections.abc import Iterator

lazy from shallnot.api import Harness, HookCall, HookEvent, Moment, Setup, evolve, hookimpl
lazy from shallnot.api.harnesses import HARNESS_TIMEOUT, HookFile, command_entry, flat_answer, read_event


def entry(moment: Moment) -> dict[str, object]:
    """Early releases read the timeout as milliseconds, and later ones do from 1000 up."""
    return command_entry("qwen", moment) | {"timeout": HARNESS_TIMEOUT * 1000}


HOOKS = HookFile(path=".qwen/settings.json", entry=entry, comments=True)
STEP = "Start Qwen Code in this folder, not below it, and trust the folder if asked."


def read(call: HookCall) -> HookEvent:
    """The prompt event also fires after each tool result, with no text."""
    event = read_event(call)
    return evolve(event, aside=event.aside or (call.moment is Moment.PROMPT and not event.prompt.strip()))


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(
        name="qwen",
        title="Qwen Code",
        variables=("QWEN_*",),
        read_event=read,
        write_answer=flat_answer,
        install=lambda project: Setup(edits=(HOOKS.edit(),), steps=(STEP,)),
        installed_commands=HOOKS.commands,
        signs=(".qwen", "QWEN.md"),
    )
