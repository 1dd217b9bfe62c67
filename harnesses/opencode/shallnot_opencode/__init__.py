"""shallnot's end-of-turn hook for OpenCode, which has no command hooks: plugin.js makes the calls."""

import os
import re
from collections.abc import Iterator

lazy from shallnot.api import Edit, Harness, Moment, NoVerdictError, Project, Setup, hookimpl
lazy from shallnot.api.harnesses import flat_answer, read_event

PATH = ".opencode/plugins/shallnot.js"
_LAYOUT = re.compile(r"""[\s"',;()\\]""")
STEP = (
    "Restart OpenCode. `opencode run` ends before it can be held; its interface and `opencode serve` do not."
)


def write_plugin(text: str | None) -> str:
    if text and text.strip() and "shallnot hook" not in text:
        raise NoVerdictError("this is not shallnot's plugin, which goes here; give it another name", PATH)
    with open(os.path.join(os.path.dirname(__file__), "plugin.js"), encoding="utf-8") as file:
        plugin = file.read()
    # The project's formatter may have laid it out its own way.
    if text and _LAYOUT.sub("", text) == _LAYOUT.sub("", plugin):
        return text
    return plugin


def installed_commands(project: Project) -> list[str]:
    if "shallnot hook opencode-" not in (project.read_text(PATH) or ""):
        return []
    return [f"shallnot hook opencode-{moment}" for moment in (Moment.PROMPT, Moment.STOP)]


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    plugin = Edit(path=PATH, purpose="the end-of-turn hook", apply=write_plugin)
    yield Harness(
        name="opencode",
        title="OpenCode",
        variables=("OPENCODE*",),
        read_event=read_event,
        write_answer=flat_answer,
        install=lambda project: Setup(edits=(plugin,), steps=(STEP,)),
        installed_commands=installed_commands,
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
    )
