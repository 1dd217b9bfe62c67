"""Finds Playwright's suites, and keeps them out of the hook."""

import posixpath
import re
from collections.abc import Iterator

from shallnot.api import Project, RunnerSetup, evolve
from shallnot.api.runners import outermost
from shallnot_javascript.packages import detect_packages, test_files
from shallnot_playwright import TOOL

_KEPT_OUT = (
    "Playwright's tests are kept out of the end-of-turn hook, since they are slow and often need a server. "
    "`shallnot gate` and CI run them. To run them in every turn, remove `hook: false` from their command."
)
_TEST_DIR = re.compile(r"""(?m)^[^/\n]*\btestDir:\s*["'`]([^"'`$]+)["'`]""")
_REUSES_SERVER = re.compile(r"(?m)^[^/\n]*\breuseExistingServer:(?!\s*false)")


def detect(project: Project) -> RunnerSetup | None:
    setup = detect_packages(project, TOOL)
    if setup is None:
        return None
    commands = []
    steps = []
    for command in setup.commands:
        if tests := _tests_of(project, command.dir):
            commands.append(evolve(command, hook=False, tests=tests))
            steps += [_KEPT_OUT, *_stale_servers(project, command.dir)]
        else:
            manifest = posixpath.normpath(f"{command.dir}/package.json")
            steps.append(
                f"The test command leaves out `{TOOL.program}`, as none of its tests was found beside "
                f"{manifest}. If the gate needs it, add it to `test_commands`."
            )
    return RunnerSetup(
        commands=tuple(commands),
        tests=outermost(*command.tests for command in commands),
        ignore=(*setup.ignore, "test-results/"),
        steps=(*steps, *setup.steps),
    )


def _configs(project: Project, folder: str) -> dict[str, str]:
    return {path: project.read_text(path) or "" for path in project.glob(f"{folder}/playwright.config.*")}


def _tests_of(project: Project, folder: str) -> tuple[str, ...]:
    named = [*_TEST_DIR.findall(text) for text in _configs(project, folder).values()]
    folders = [posixpath.normpath(posixpath.join(folder, name)) for name in named]
    folders = [each for each in folders if each != folder and project.is_dir(each)]
    if not folders:
        importers = [
            path for path in test_files(project, folder) if "@playwright/" in (project.read_text(path) or "")
        ]
        folders = [posixpath.dirname(path) or path for path in importers]
    return outermost(folders)


def _stale_servers(project: Project, folder: str) -> Iterator[str]:
    for path, text in _configs(project, folder).items():
        if _REUSES_SERVER.search(text):
            yield (
                f"{path} sets `reuseExistingServer`, so a server that still runs older code can pass tests "
                "that the present code fails. Stop that server before you run the gate, or set it to false."
            )
