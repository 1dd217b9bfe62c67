"""What the scripts of a package.json run."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from shallnot.api import Command, Project
from shallnot.api.harnesses import JsonText

_RUNS_A_SCRIPT = re.compile(r"(?:(?:npm|pnpm|yarn)(?: run)?|bun run) ([\w:.-]+)(?: --(?!\S))?(.*)")
#: Matches a step that runs the scripts of a workspace's other packages.
IN_OTHER_PACKAGES = re.compile(
    r"^(?:npm|pnpm|yarn|bun) (?:(?!-- )\S+ )*?(?:--workspaces?|-ws?|-r|--recursive|--filter|--prefix)\b"
)
_DEEPEST_SCRIPT = 5


def read_manifest(project: Project, folder: str) -> Mapping[str, Any]:
    path = posixpath.normpath(f"{folder}/package.json")
    return JsonText(project.read_text(path), path).data


def scripts_of(manifest: Mapping[str, Any]) -> dict[str, str]:
    scripts = manifest.get("scripts")
    if not isinstance(scripts, dict):
        return {}
    return {name: line for name, line in scripts.items() if isinstance(line, str)}


def steps_of(line: str, scripts: Mapping[str, str], depth: int = 0) -> list[str]:
    """Splits a line at each `&&`, and puts the steps of each script that it runs in that script's place."""
    steps = []
    for step in map(str.strip, line.split("&&")):
        call = _RUNS_A_SCRIPT.fullmatch(step)
        if call and call[1] in scripts and depth < _DEEPEST_SCRIPT and not IN_OTHER_PACKAGES.match(step):
            name, arguments = call.groups()
            lines = filter(None, (scripts.get(f"pre{name}"), scripts[name] + arguments))
            steps += steps_of(" && ".join(lines), scripts, depth + 1)
        else:
            steps.append(step)
    return steps


def steps_that_start(starts: str, command: Command, project: Project) -> list[str]:
    """The steps of a test command, and of the scripts that it runs, that match `starts`."""
    scripts: Mapping[str, str] = {}
    if _RUNS_A_SCRIPT.search(command.run):
        scripts = scripts_of(read_manifest(project, command.dir))
    return [step for step in steps_of(command.run, scripts) if re.search(starts, step)]
