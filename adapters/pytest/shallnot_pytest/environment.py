"""What a Python project's own files say: pytest's settings, and the Python that has its dependencies."""

import configparser
import os
import posixpath
import re
import tomllib
from collections.abc import Mapping
from typing import Any

from shallnot.api import NoVerdictError, Project

LOCK_FILES = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"}
# In pytest's own order, each with the section that makes it count. Its own files count even when empty.
_SETTINGS = {
    **dict.fromkeys(("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini"), "pytest"),
    "pyproject.toml": "tool.pytest",
    "tox.ini": "pytest",
    "setup.cfg": "tool:pytest",
}
MANIFESTS = (*_SETTINGS, "setup.py", "requirements.txt", "Pipfile")
_NAMES_PYTEST = re.compile(r"\bpytest\b")


def pytest_settings(project: Project, folder: str) -> Mapping[str, Any] | None:
    """The settings that pytest would take from this folder, or None if it has none."""
    for name, section in _SETTINGS.items():
        path = posixpath.join(folder, name)
        if not project.is_file(path):
            continue
        read = _toml if name.endswith(".toml") else _ini
        found = read(project, path, section)
        if found is not None or "pytest" in name:
            found = found or {}
            settings: Mapping[str, Any] = found.get("ini_options", found)
            return settings
    return None


def added_options(project: Project, folder: str) -> str:
    return " ".join(words((pytest_settings(project, folder) or {}).get("addopts")))


def words(setting: object) -> list[str]:
    """A setting that is a list in TOML, and words in an INI file."""
    if isinstance(setting, list):
        return list(map(str, setting))
    return str(setting or "").split()


def names_pytest(project: Project, folder: str) -> bool:
    lists = project.glob(posixpath.join(folder, "*requirements*.txt"))
    paths = [*lists, *(posixpath.join(folder, name) for name in MANIFESTS)]
    return any(_NAMES_PYTEST.search(project.read_text(path) or "") for path in paths)


def python_command(project: Project, folder: str) -> str:
    """What runs the project's Python from `folder`. A workspace keeps its environment further up."""
    parts = list(filter(None, folder.split("/")))
    for depth in range(len(parts), -1, -1):
        above, up = "/".join(parts[:depth]), "../" * (len(parts) - depth)
        manager = _manager(project, above)
        if manager == "uv":
            return _uv_command(project, folder)
        if manager:
            return f"{manager} run python"
        for venv in (".venv", "venv"):
            if project.is_file(posixpath.join(above, venv, "Scripts/python.exe")):
                return f"{up}{venv}/Scripts/python".replace("/", "\\")
            if project.is_file(posixpath.join(above, venv, "bin/python")):
                return f"{up}{venv}/bin/python"
    if _looks_made_by_uv(project, folder):
        return _uv_command(project, folder)
    if os.name == "nt":
        return "python"
    return "python3"


def _manager(project: Project, folder: str) -> str | None:
    for name, manager in LOCK_FILES.items():
        if project.is_file(posixpath.join(folder, name)):
            return manager
    path = posixpath.join(folder, "pyproject.toml")
    for manager in ("poetry", "pdm", "uv"):
        table = _toml(project, path, f"tool.{manager}")
        # These tables alone only configure a build, or `uv pip`.
        if table is not None and not (table and table.keys() <= {"build", "version", "pip"}):
            return manager
    return None


def _looks_made_by_uv(project: Project, folder: str) -> bool:
    """Before its first run, such a project has neither a lock file nor an environment."""
    path = posixpath.join(folder, "pyproject.toml")
    if _toml(project, path, "project") is None:
        return False
    if "uv_build" in str(_toml(project, path, "build-system")) or project.is_file(
        posixpath.join(folder, "uv.toml")
    ):
        return True
    has_groups = _toml(project, path, "dependency-groups") is not None
    has_pin = project.is_file(posixpath.join(folder, ".python-version"))
    return (has_groups or has_pin) and not project.glob(posixpath.join(folder, "*requirements*.txt"))


def _uv_command(project: Project, folder: str) -> str:
    """`uv run` installs the `dev` group only, and pytest may be in another group or in an extra."""
    path = posixpath.join(folder, "pyproject.toml")
    groups = _toml(project, path, "dependency-groups") or {}
    by_default = [
        (_toml(project, path, "project") or {}).get("dependencies"),
        (_toml(project, path, "tool.uv") or {}).get("dev-dependencies"),
        groups.get("dev"),
    ]
    if not _NAMES_PYTEST.search(str(by_default)):
        extras = _toml(project, path, "project.optional-dependencies") or {}
        for option, lists in (("--group", groups), ("--extra", extras)):
            for name, requirements in lists.items():
                if _NAMES_PYTEST.search(str(requirements)) and re.fullmatch(r"\w[\w.-]*", name):
                    return f"uv run {option} {name} python"
    return "uv run python"


def _toml(project: Project, path: str, section: str) -> dict[str, Any] | None:
    try:
        table: Any = tomllib.loads(project.read_text(path) or "")
    except tomllib.TOMLDecodeError as error:
        raise NoVerdictError(f"is not valid TOML: {error}", path) from None
    for key in section.split("."):
        table = table.get(key)
        if not isinstance(table, dict):
            return None
    return dict(table)


def _ini(project: Project, path: str, section: str) -> dict[str, Any] | None:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    try:
        parser.read_string(project.read_text(path) or "", path)
    except configparser.Error as error:
        raise NoVerdictError(f"is not a valid INI file: {error.message.splitlines()[0]}", path) from None
    if not parser.has_section(section):
        return None
    return dict(parser[section])
