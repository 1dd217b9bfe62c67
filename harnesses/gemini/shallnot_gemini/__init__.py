"""shallnot's end-of-turn hook for Gemini CLI."""

from collections.abc import Iterator

lazy from shallnot.api import Edit, Harness, Moment, Setup, hookimpl
lazy from shallnot.api.harnesses import HARNESS_TIMEOUT, HookFile, flat_answer, read_event


def entry(moment: Moment) -> dict[str, object]:
    """Gemini takes the exit code of a missing command for a block. On exit 0 it shows the shell's complaint.

    Windows PowerShell, which runs this line too, has no `||`.
    """
    line = f"shallnot hook gemini-{moment}; exit 0"
    return {"type": "command", "name": "shallnot", "command": line, "timeout": HARNESS_TIMEOUT * 1000}


HOOKS = HookFile(
    path=".gemini/settings.json",
    entry=entry,
    events=("SessionStart", "BeforeAgent", "AfterAgent"),
    comments=True,
)
STEP = "Start Gemini CLI in this folder, not below it, and trust the folder. --skip-trust skips the hooks."


def list_agents_file(text: str | None) -> str:
    """Gemini reads AGENTS.md only once it is listed, and a list replaces the default, GEMINI.md."""
    settings, path = HOOKS.read(text), ("context", "fileName")
    names = settings.get(path) or "GEMINI.md"
    if isinstance(names, str):
        if names != "AGENTS.md":
            settings.set(path, [names, "AGENTS.md"])
    elif "AGENTS.md" not in settings.get(path, list):
        settings.append(path, "AGENTS.md")
    return settings.text


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    context = Edit(path=HOOKS.path, purpose="AGENTS.md as a context file", apply=list_agents_file)
    yield Harness(
        name="gemini",
        title="Gemini CLI",
        variables=("GEMINI_*",),
        read_event=read_event,
        write_answer=flat_answer,
        install=lambda project: Setup(edits=(HOOKS.edit(), context), steps=(STEP,)),
        installed_commands=HOOKS.commands,
        signs=(".gemini", "GEMINI.md"),
    )
