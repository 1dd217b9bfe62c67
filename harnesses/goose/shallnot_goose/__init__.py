"""shallnot's end-of-turn hook for Goose."""

from collections.abc import Iterator

lazy from shallnot.api import Edit, Harness, HookAnswer, HookCall, HookEvent, Moment, Setup, evolve, hookimpl
lazy from shallnot.api.harnesses import HookFile, JsonText, command_entry, flat_answer, read_event

PLUGIN = ".agents/plugins/shallnot"
MANIFEST = f"{PLUGIN}/plugin.json"


def entry(moment: Moment) -> dict[str, object]:
    """Goose has no message for the user. It logs a missing command, and lets the turn end."""
    return command_entry("goose", moment) | {"command": f"shallnot hook goose-{moment} || exit 1"}


HOOKS = HookFile(path=f"{PLUGIN}/hooks/hooks.json", entry=entry)
STEP = "Start Goose in this folder, not below it."


def fill_manifest(text: str | None) -> str:
    manifest = JsonText(text, MANIFEST)
    wanted = {"name": "shallnot", "version": "1.0.0", "description": "shallnot's end-of-turn hook"}
    for key, value in (wanted | manifest.data).items():
        manifest.set((key,), value)
    return manifest.text


def read(call: HookCall) -> HookEvent:
    """The hook may run anywhere and be told no directory, but the plugin lies inside the project."""
    event = read_event(call)
    return evolve(event, directory=event.directory or call.environment.get("PLUGIN_ROOT", ""))


def write_answer(call: HookCall, answer: HookAnswer) -> str:
    """Output without a decision counts as a failure of the hook."""
    return flat_answer(call, evolve(answer, notice=""))


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    manifest = Edit(path=MANIFEST, purpose="the plugin that holds the hook", apply=fill_manifest)
    yield Harness(
        name="goose",
        title="Goose",
        variables=("GOOSE_*",),
        read_event=read,
        write_answer=write_answer,
        install=lambda project: Setup(edits=(manifest, HOOKS.edit()), steps=(STEP,)),
        installed_commands=HOOKS.commands,
        signs=(".goose", ".goosehints", PLUGIN),
    )
