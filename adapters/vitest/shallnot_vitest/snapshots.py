"""Keeps Vitest from writing a snapshot that is missing, as it does outside CI."""

import posixpath
import re

from shallnot.api import Command, Project
from shallnot.api.runners import own_files
from shallnot_javascript.scripts import read_manifest, steps_that_start
from shallnot_vitest import TOOL

# Before this release, any value of UPDATE_SNAPSHOT makes Vitest rewrite every snapshot.
_KNOWS_NONE = [4, 1]


def environment(command: Command, project: Project) -> dict[str, str]:
    steps = steps_that_start(TOOL.starts, command, project)
    if not (steps or project.is_file(f"{command.dir}/package.json")):
        return {}
    versions = _installed_versions(project, command.dir)
    if versions and min(versions) >= _KNOWS_NONE:
        # This is preferred, since tests may be skipped in CI.
        return {"UPDATE_SNAPSHOT": "none"}
    if versions or steps:
        return {"CI": "true"}
    return {}


def _installed_versions(project: Project, folder: str) -> list[list[int]]:
    """Those of the package, of the packages in it, and of a workspace around it."""
    homes = {posixpath.dirname(path) or "." for path in own_files(project, f"{folder}/**/package.json")}
    homes.update(f"{folder}{'/..' * level}" for level in range(5))
    versions = []
    for home in homes:
        if version := read_manifest(project, f"{home}/node_modules/vitest").get("version"):
            versions.append(list(map(int, re.findall(r"\d+", str(version)))))
    return versions
