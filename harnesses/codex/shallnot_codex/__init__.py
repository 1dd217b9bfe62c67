"""shallnot's end-of-turn hook for Codex."""

from collections.abc import Iterator

lazy from shallnot.api import Harness, Moment, Setup, hookimpl
lazy from shallnot.api.harnesses import HookFile, command_entry, flat_answer, read_event


def entry(moment: Moment) -> dict[str, object]:
    """Codex keeps a hash of each reviewed entry: any change here switches the hook off for every user."""
    return command_entry("codex", moment) | {"commandWindows": f"shallnot hook codex-{moment}"}


HOOKS = HookFile(path=".codex/hooks.json", entry=entry)
STEP = "In Codex, trust this project and approve its three hooks in /hooks. Until then Codex skips them."


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(
        name="codex",
        title="Codex",
        variables=("CODEX_*",),
        read_event=read_event,
        write_answer=flat_answer,
        install=lambda project: Setup(edits=(HOOKS.edit(),), steps=(STEP,)),
        installed_commands=HOOKS.commands,
        signs=(".codex",),
    )
