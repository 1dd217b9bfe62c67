"""Finds the packages that use a runner, and how to start it in each as it stands."""

import posixpath
import re
import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.harnesses import JsonText
from shallnot.api.runners import WORK_FOLDER, outermost, own_files, results_file, roots_holding
from shallnot_javascript import SUFFIXES

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
}
#: How each package manager runs a script, and an installed program. None of them downloads.
_RUNS = {
    "npm": ("npm run {} --", "npx --no-install {}"),
    "pnpm": ("pnpm run {}", "pnpm exec {}"),
    "yarn": ("yarn run {}", "yarn run {}"),
}
_TEST_FILE = re.compile(r"\.(?:test|spec)\.\w+$|(?:^|/)__tests__/")
# A script that does more than start the runner, or that waits for a person, cannot take our options.
_UNFIT_SCRIPT = re.compile(
    r"[&|;>]|--(?:watch|ui|changed|onlyChanged|outputFile|inspect)|\b(?:watch|dev|bench)\b"
)


def detect_packages(
    project: Project, runner: str, starts: str, results: str, options: Callable[[str], Sequence[str]]
) -> RunnerSetup | None:
    """`starts` matches a script that starts the runner. `options` make it write results to a path."""
    manifests = {
        posixpath.dirname(path) or ".": JsonText(project.read_text(path), path).data
        for path in own_files(project, "**/package.json")
        if not re.search(r"(?:^|/)(?:_*fixtures_*|templates?)/", path)
    }
    scripts = {folder: _scripts(manifest, starts) for folder, manifest in manifests.items()}
    configured = [
        folder for folder in manifests if scripts[folder] or project.glob(f"{folder}/{runner}.config.*")
    ]
    folders = outermost(configured or (each for each in manifests if _depends_on(manifests[each], runner)))
    commands, roots = [], list[str]()
    for folder in folders:
        path, from_folder = results_file(folder, results)
        by_script, directly = _RUNS[_manager(project, manifests, folder)]
        fit = "test" in scripts[folder] and not _UNFIT_SCRIPT.search(scripts[folder]["test"])
        start = by_script.format("test") if fit else directly.format(runner)
        commands.append(
            Command(run=f"{start} {shlex.join(options(from_folder))}", dir=folder, results=(path,))
        )
        files = own_files(project, f"{folder}/**/*{{{','.join(SUFFIXES)}}}")
        roots += roots_holding(filter(_TEST_FILE.search, files), folder) or [folder]
    if not commands:
        return None
    return RunnerSetup(
        commands=tuple(commands), tests=outermost(roots), ignore=(f"{WORK_FOLDER}/", "node_modules/")
    )


def _scripts(manifest: Mapping[str, Any], starts: str) -> dict[str, str]:
    scripts = manifest.get("scripts")
    items = scripts.items() if isinstance(scripts, dict) else ()
    return {name: line for name, line in items if isinstance(line, str) and re.search(starts, line)}


def _depends_on(manifest: Mapping[str, Any], runner: str) -> bool:
    lists = (manifest.get(key) for key in ("dependencies", "devDependencies"))
    return any(isinstance(each, dict) and runner in each for each in lists)


def _manager(project: Project, manifests: Mapping[str, Mapping[str, Any]], folder: str) -> str:
    """A workspace says it further up."""
    declared = str(manifests.get(folder, {}).get("packageManager")).partition("@")[0]
    locked = (manager for name, manager in _LOCK_FILES.items() if project.is_file(f"{folder}/{name}"))
    found = declared if declared in _RUNS else next(locked, "")
    return found or (
        "npm" if folder == "." else _manager(project, manifests, posixpath.dirname(folder) or ".")
    )
