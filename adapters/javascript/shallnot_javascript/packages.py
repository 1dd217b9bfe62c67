"""Finds the packages that use a runner, and how to start it in each as its own test script does."""

import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from attrs import frozen

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import WORK_FOLDER, outermost, own_files, results_file, roots_holding
from shallnot_javascript import SUFFIXES
from shallnot_javascript.scripts import read_manifest, scripts_of, steps_of

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
}
# How each package manager runs the test script, and an installed program. None of them downloads.
_RUN_TEST_SCRIPT = {"npm": "npm run test --", "pnpm": "pnpm run test", "yarn": "yarn run test"}
_RUN_PROGRAM = {"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn run"}
_TEST_FILE = re.compile(r"\.(?:test|spec)\.\w+$|(?:^|/)__tests__/")
_SAMPLE_FOLDER = re.compile(r"(?:^|/)(?:_*fixtures_*|templates?)/")
# What waits for a person, runs only some tests, rewrites snapshots or sends the results elsewhere.
_UNFIT_OPTION = re.compile(
    r"\s(?:(?:--(?:watch(?:All)?|ui|changed(?:Since)?|onlyChanged|update(?:Snapshot)?|inspect(?:-brk)?)|-[uw])(?:=\S+)?"
    r"|(?<=vitest )(?:watch|dev)|--(?:outputFile[\w.]*|bail)(?:[= ][\w./][^\s]*)?)(?!\S)"
)
_SHELL_SYNTAX = re.compile(r"[|;>&]")
# Options that make no other suite of a script.
_ONLY_A_VARIANT = re.compile(
    r"\s(?:run|--run|--ci|--coverage\S*|--silent|--verbose|--runInBand|--reporters?=\S+)(?!\S)"
)
_SUITE_SCRIPT = re.compile(r"(?:test|e2e)\b")
_ANY_OF_OUR_RUNNERS = re.compile(r"\b(?:jest|vitest)\b")


@frozen(kw_only=True)
class Tool:
    """A runner, as a package.json knows it."""

    name: str
    #: Matches a step of a script that starts it.
    starts: str
    results_suffix: str
    #: The options that make it write its results to a path.
    options: Callable[[str], Sequence[str]]


def detect_packages(project: Project, tool: Tool) -> RunnerSetup | None:
    manifests = {}
    for path in own_files(project, "**/package.json"):
        if not _SAMPLE_FOLDER.search(path):
            folder = posixpath.dirname(path) or "."
            manifests[folder] = read_manifest(project, folder)
    users = [folder for folder, manifest in manifests.items() if _is_set_up(project, folder, manifest, tool)]
    if not users:
        users = [folder for folder, manifest in manifests.items() if _depends_on(manifest, tool.name)]
    if not users:
        return None
    commands = []
    roots: list[str] = []
    steps: list[str] = []
    for folder in outermost(users):
        scripts = scripts_of(manifests[folder])
        commands.append(_command(tool, folder, scripts, _manager(project, manifests, folder)))
        steps += _left_out(tool, folder, scripts)
        steps += _inner_packages(project, tool, folder, users)
        files = own_files(project, f"{folder}/**/*{{{','.join(SUFFIXES)}}}")
        roots += roots_holding(filter(_TEST_FILE.search, files), folder) or [folder]
    ignore = (f"{WORK_FOLDER}/", "node_modules/")
    return RunnerSetup(commands=tuple(commands), tests=outermost(roots), ignore=ignore, steps=tuple(steps))


def _is_set_up(project: Project, folder: str, manifest: Mapping[str, Any], tool: Tool) -> bool:
    has_script = any(re.search(tool.starts, line) for line in scripts_of(manifest).values())
    return has_script or bool(project.glob(f"{folder}/{tool.name}.config.*"))


def _depends_on(manifest: Mapping[str, Any], runner: str) -> bool:
    lists = [manifest.get("dependencies"), manifest.get("devDependencies")]
    return any(isinstance(names, dict) and runner in names for names in lists)


def _manager(project: Project, manifests: Mapping[str, Mapping[str, Any]], folder: str) -> str:
    """A workspace says it further up."""
    declared = str(manifests.get(folder, {}).get("packageManager")).partition("@")[0]
    if declared in _RUN_PROGRAM:
        return declared
    for name, manager in _LOCK_FILES.items():
        if project.is_file(f"{folder}/{name}"):
            return manager
    if folder == ".":
        return "npm"
    return _manager(project, manifests, posixpath.dirname(folder) or ".")


def _kept_steps(tool: Tool, scripts: Mapping[str, str]) -> list[str]:
    """The steps of the test script up to its last start of the runner. None, if options cannot be added."""
    steps = steps_of("npm test", scripts)
    while steps and not re.search(tool.starts, steps[-1]):
        steps.pop()
    if any(re.search(tool.starts, step) and _SHELL_SYNTAX.search(step) for step in steps):
        return []
    return steps


def _command(tool: Tool, folder: str, scripts: Mapping[str, str], manager: str) -> Command:
    steps = _kept_steps(tool, scripts) or [tool.name]
    results: list[str] = []
    lines = []
    for step in steps:
        if re.search(tool.starts, step):
            number = f"-{len(results) + 1}" if results else ""
            path, from_folder = results_file(folder, f"{tool.name}{number}{tool.results_suffix}")
            results.append(path)
            options = shlex.join(tool.options(from_folder))
            step = f"{_UNFIT_OPTION.sub('', step)} {options}"
        lines.append(step)
    last_step = scripts.get("test", "").rpartition("&&")[2].strip()
    if len(results) == 1 and last_step == steps[-1] and not _UNFIT_OPTION.search(last_step):
        # The package manager adds the options to the script's last step.
        run = f"{_RUN_TEST_SCRIPT[manager]} {options}"
    elif len(lines) == 1 and lines[0].startswith(tool.name):
        run = f"{_RUN_PROGRAM[manager]} {lines[0]}"
    else:
        run = f"npx --no-install -c {shlex.quote(' && '.join(lines))}"
    return Command(run=run, dir=folder, results=tuple(results))


def _left_out(tool: Tool, folder: str, scripts: Mapping[str, str]) -> Iterator[str]:
    """Names each step of a test script that the command does not run."""
    kept = set(map(_essence, _kept_steps(tool, scripts) or [tool.name]))
    manifest = posixpath.normpath(f"{folder}/package.json")
    for name, line in scripts.items():
        if _SUITE_SCRIPT.match(name):
            steps = [step for step in steps_of(line, scripts) if _essence(step) not in kept]
            # The other adapter speaks for its own runner.
            steps = [
                step for step in steps if re.search(tool.starts, step) or not _ANY_OF_OUR_RUNNERS.search(step)
            ]
            kept.update(map(_essence, steps))
            if steps:
                yield (
                    f"The test command leaves out `{' && '.join(steps)}`, of the script {name} in "
                    f"{manifest}. If the gate needs it, add it to `test_commands`."
                )


def _essence(step: str) -> str:
    return _ONLY_A_VARIANT.sub("", _UNFIT_OPTION.sub("", step))


def _inner_packages(project: Project, tool: Tool, folder: str, users: Sequence[str]) -> Iterator[str]:
    inner = [other for other in users if other != folder and outermost([folder, other]) == (folder,)]
    if not inner:
        return
    configs = [
        *project.glob(f"{folder}/{{{tool.name},vite}}.{{config,workspace}}.*"),
        f"{folder}/package.json",
    ]
    if not any("workspace" in path or "projects" in (project.read_text(path) or "") for path in configs):
        yield (
            f"{tool.name} runs once, in {folder}, and so without the own settings of {', '.join(inner)}. "
            "If their tests need those, give each an entry in `test_commands`."
        )
