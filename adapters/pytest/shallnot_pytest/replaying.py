"""Makes a project's own Python environment run the code of a copy, and stay as it is."""

import os
import re
import subprocess
from pathlib import Path

from shallnot.api import Command, Copy, Project
from shallnot_pytest.environment import added_options, pytest_settings

_REDIRECTING = Path(__file__).with_name("redirecting")
# These tools find an environment by the project's path, which the copy does not have.
_FIND_ENVIRONMENT = {"poetry": ("env", "info", "--path"), "pipenv": ("--venv",)}
_CHOOSES_TESTS = re.compile(
    r"""(?<!\S)(?:-[mk] ?(?:"[^"]*"|'[^']*'|.+?(?= -|$))|--(?:ignore|deselect)\S*(?: [^-]\S*)?|-p ?\S+)"""
)


def environment(copy: Copy) -> dict[str, str]:
    variables = {
        "PYTHONPATH": os.pathsep.join(filter(None, (str(_REDIRECTING), os.environ.get("PYTHONPATH")))),
        "SHALLNOT_REAL_TOP": copy.real_top,
        "SHALLNOT_COPY_TOP": copy.top,
        # Bytecode is known by its source's size and second, and two versions of a file may share those.
        "PYTHONDONTWRITEBYTECODE": "1",
        # Otherwise `uv run` installs the copy in the real environment.
        "UV_NO_SYNC": "1",
    }
    for tool, arguments in _FIND_ENVIRONMENT.items():
        if program := re.search(rf"(\S*\b{tool}) run\b", copy.command.run):
            variables |= _environment_of([program[1], *arguments], copy.real_folder)
    return variables


def selection(command: Command, project: Project) -> object:
    if not re.search(r"\bpy\.?test\b", command.run):
        return None
    settings = pytest_settings(project, command.dir) or {}
    keys = ("testpaths", "norecursedirs", "python_files", "python_classes", "python_functions")
    return _CHOOSES_TESTS.findall(added_options(project, command.dir)), [settings.get(key) for key in keys]


def _environment_of(command: list[str], folder: str) -> dict[str, str]:
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=True)
    except OSError, subprocess.SubprocessError:
        return {}
    return {"VIRTUAL_ENV": done.stdout.strip()}
