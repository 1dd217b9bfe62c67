"""shallnot's end-of-turn hook for Factory Droid."""

from collections.abc import Iterator
from functools import partial

lazy from shallnot.api import Harness, Project, Setup, evolve, hookimpl
lazy from shallnot.api.harnesses import HookFile, command_entry, flat_answer, read_event

SETTINGS = HookFile(path=".factory/settings.json", entry=partial(command_entry, "factory"), comments=True)
HOOKS = evolve(SETTINGS, path=".factory/hooks.json", under=())
STEP = "Restart Droid, which reads hooks only when it starts, and trust the folder when asked."


def hook_file(project: Project) -> HookFile:
    """A new hooks.json would switch off the hooks that the project keeps in settings.json."""
    if project.is_file(HOOKS.path):
        return HOOKS
    if SETTINGS.read(project.read_text(SETTINGS.path)).get(SETTINGS.under):
        return SETTINGS
    return HOOKS


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(
        name="factory",
        title="Factory Droid",
        variables=("FACTORY_*", "DROID_*"),
        read_event=read_event,
        write_answer=flat_answer,
        install=lambda project: Setup(edits=(hook_file(project).edit(),), steps=(STEP,)),
        installed_commands=lambda project: hook_file(project).commands(project),
        signs=(".factory",),
    )
