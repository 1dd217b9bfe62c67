"""Finds the packages that use a runner, and how to start it in each as its own test script does."""

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import WORK_FOLDER, outermost, own_files, results_file, roots_holding
from shallnot_javascript import SUFFIXES
from shallnot_javascript.scripts import IN_OTHER_PACKAGES, read_manifest, scripts_of, steps_of
from shallnot_javascript.tools import Tool, other_tools

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
# How each package manager runs a script, and an installed program. None of them downloads.
_RUN_SCRIPT = {"npm": "npm run {} --", "pnpm": "pnpm run {}", "yarn": "yarn run {}", "bun": "bun run {}"}
_RUN_PROGRAM = {"npm": "npx --no-install", "pnpm": "pnpm exec", "yarn": "yarn run", "bun": "bun run"}
_TEST_FILE = re.compile(r"[._](?:test|spec)\.\w+$|(?:^|/)(?:__tests__|test)/")
_SAMPLE_FOLDER = re.compile(r"(?:^|/)(?:_*fixtures_*|templates?)/")
# What waits for a person, runs only some tests, rewrites snapshots or sends the results elsewhere.
_UNFIT_OPTION = re.compile(
    r"\s(?:(?:--(?:watch(?:All)?|headed|debug|inspect(?:-brk)?|changed(?:Since)?|onlyChanged"
    r"|(?:test-)?update(?:Snapshot|-snapshots)?)|-w|(?:--ui|-u)(?![= ](?:bdd|tdd|qunit|exports)))(?:=\S+)?"
    r"|(?<=vitest )(?:watch|dev)|--(?:outputFile[\w.]*|bail)(?:[= ][\w./][^\s]*)?)(?!\S)"
)
_SHELL_SYNTAX = re.compile(r"[|;>&]")
# Options that make no other suite of a script.
_ONLY_A_VARIANT = re.compile(
    r"\s(?:run|--run|--ci|--coverage\S*|--silent|--verbose|--runInBand|--passWithNoTests"
    r"|--reporters?=\S+|(?<!--config )(?<!-c )[\w./-]+\.(?:test|spec)\.\w+)(?!\S)"
)
_SUITE_SCRIPT = re.compile(r"(?:test|e2e)\b")


def detect_packages(project: Project, tool: Tool) -> RunnerSetup | None:
    manifests = {}
    for path in own_files(project, "**/package.json"):
        if not _SAMPLE_FOLDER.search(path):
            folder = posixpath.dirname(path) or "."
            manifests[folder] = read_manifest(project, folder)
    users = [folder for folder, manifest in manifests.items() if _is_set_up(project, folder, manifest, tool)]
    if not users:
        users = [folder for folder, manifest in manifests.items() if _depends_on(manifest, tool.package)]
    if not users and tool.module:
        users = _importers(project, tool, manifests)
    if not users:
        return None
    commands = []
    roots: list[str] = []
    steps: list[str] = []
    for folder in outermost(users):
        scripts = scripts_of(manifests.get(folder, {}))
        commands.append(_command(tool, folder, scripts, _manager(project, manifests, folder)))
        steps += _left_out(tool, folder, scripts)
        steps += _inner_packages(project, tool, folder, users)
        roots += roots_holding(test_files(project, folder), folder) or [folder]
    ignore = (f"{WORK_FOLDER}/", "node_modules/")
    return RunnerSetup(commands=tuple(commands), tests=outermost(roots), ignore=ignore, steps=tuple(steps))


def test_files(project: Project, folder: str) -> list[str]:
    return list(filter(_TEST_FILE.search, own_files(project, f"{folder}/**/*{{{','.join(SUFFIXES)}}}")))


def _importers(project: Project, tool: Tool, manifests: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """The packages whose tests import the runner's module, and that have no other runner's tests."""
    imports = re.compile(rf"""(?:from |require\()["']{tool.module}["']""")
    users = set()
    for path in test_files(project, "."):
        if imports.search(project.read_text(path) or ""):
            users.add(
                max((folder for folder in manifests if path.startswith(f"{folder}/")), key=len, default=".")
            )
    others = other_tools(tool.name)
    return [
        folder
        for folder in sorted(users)
        if not any(_is_set_up(project, folder, manifests.get(folder, {}), other) for other in others)
    ]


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


def _script_for(tool: Tool, scripts: Mapping[str, str]) -> str:
    for pattern in tool.scripts:
        for name in fnmatch.filter(scripts, pattern):
            if any(re.search(tool.starts, step) for step in steps_of(scripts[name], scripts)):
                return name
    return ""


def _starts_another(tool: Tool, step: str) -> bool:
    return not re.search(tool.starts, step) and any(
        re.search(other.starts, step) for other in other_tools(tool.name)
    )


def _kept_steps(tool: Tool, scripts: Mapping[str, str]) -> list[str]:
    """The steps of the runner's script up to its last start, or the bare program if they take no options."""
    steps = steps_of(f"npm run {_script_for(tool, scripts)}", scripts)
    while steps and not re.search(tool.starts, steps[-1]):
        steps.pop()
    if not steps or any(re.search(tool.starts, step) and _SHELL_SYNTAX.search(step) for step in steps):
        return [tool.program]
    return [step for step in steps if not _starts_another(tool, step)]


class _Start(NamedTuple):
    """A step that starts the runner, and what makes it write its results."""

    results: str
    #: An assignment and a space, or nothing.
    variable: str
    options: str
    #: The step with those options.
    line: str


def _start(tool: Tool, folder: str, step: str, number: int) -> _Start:
    name = tool.name if number == 1 else f"{tool.name}-{number}"
    from_root, from_folder = results_file(folder, name + tool.results_suffix)
    # Some runners refuse an option that comes twice.
    present = _with_options(tool, step, "").split()
    options = shlex.join(option.format(path=from_folder) for option in tool.options if option not in present)
    variable = ""
    if tool.results_variable:
        variable = f"{tool.results_variable}={shlex.quote(from_folder)} "
    return _Start(from_root, variable, options, _with_options(tool, step, options))


def _command(tool: Tool, folder: str, scripts: Mapping[str, str], manager: str) -> Command:
    steps = _kept_steps(tool, scripts)
    starts: list[_Start] = []
    lines = []
    for step in steps:
        if re.search(tool.starts, step):
            starts.append(_start(tool, folder, step, len(starts) + 1))
            step = starts[-1].variable + starts[-1].line
        lines.append(step)
    script, last = _script_for(tool, scripts), starts[-1]
    is_whole_script = steps == steps_of(f"npm run {script}", scripts) and scripts[script].endswith(steps[-1])
    only_gains_options = last.line == f"{steps[-1]} {last.options}" and not tool.options_follow
    if len(starts) == 1 and is_whole_script and only_gains_options:
        # The package manager adds the options to the script's last step.
        run = f"{last.variable}{_RUN_SCRIPT[manager].format(script)} {last.options}"
    elif len(lines) > 1 or not last.line.startswith(tool.program.split()[0]):
        run = f"npx --no-install -c {shlex.quote(' && '.join(lines))}"
    elif tool.package:
        run = f"{last.variable}{_RUN_PROGRAM[manager]} {last.line}"
    else:
        run = lines[0]
    return Command(run=run, dir=folder, results=tuple(start.results for start in starts))


def _with_options(tool: Tool, step: str, options: str) -> str:
    step = _UNFIT_OPTION.sub("", step)
    if tool.clashing:
        step = re.sub(rf"\s(?:{tool.clashing})(?!\S)", "", step)
    if not tool.options_follow:
        return f"{step} {options}"
    return re.sub(rf"(?<=\s){tool.options_follow}(?!\S)", lambda word: f"{word[0]} {options}", step, count=1)


def _left_out(tool: Tool, folder: str, scripts: Mapping[str, str]) -> Iterator[str]:
    """Names each step of a test script that the command does not run."""
    kept = set(map(_essence, _kept_steps(tool, scripts)))
    manifest = posixpath.normpath(f"{folder}/package.json")
    for name, line in scripts.items():
        if _SUITE_SCRIPT.match(name):
            steps = [step for step in steps_of(line, scripts) if _essence(step) not in kept]
            steps = [
                step for step in steps if not (_starts_another(tool, step) or IN_OTHER_PACKAGES.match(step))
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
