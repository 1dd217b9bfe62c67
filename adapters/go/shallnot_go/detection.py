"""Finds the Go modules in a repository."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import WORK_FOLDER, outermost, own_files, results_file

# The build tags with which projects keep a suite out of a plain `go test`.
_SUITE_TAG = re.compile(
    r"(?m)^//go:build .*?(?<![!\w])(\w*(?:integration|e2e|acceptance|functional|slow|test)\w*)"
)


def detect(project: Project) -> RunnerSetup | None:
    modules = [posixpath.dirname(path) or "." for path in own_files(project, "**/go.mod")]
    if not modules:
        return None
    test_files = own_files(project, "**/*_test.go")
    tested = {_module_of(path, modules) for path in test_files}
    # `go test ./...` stops at a nested module, and fails in one that has no package.
    folders = [module for module in modules if module in tested] or outermost(modules)
    return RunnerSetup(
        commands=tuple(map(_command, folders)),
        tests=outermost(folders),
        ignore=(f"{WORK_FOLDER}/",),
        steps=tuple(_suites_left_out(project, test_files)),
    )


def _module_of(path: str, modules: list[str]) -> str:
    return max((module for module in modules if path.startswith(f"{module}/")), key=len, default=".")


def _command(folder: str) -> Command:
    """`-count=1` keeps Go from replaying results that it has cached."""
    path, from_folder = results_file(folder, "go.jsonl")
    run = f"go test -json -count=1 ./... > {shlex.quote(from_folder)}"
    return Command(run=run, dir=folder, results=(path,))


def _suites_left_out(project: Project, test_files: Sequence[str]) -> Iterator[str]:
    tags = {*_SUITE_TAG.findall(project.read_text(path) or "") for path in test_files}
    for tag in sorted(tags):
        yield f"`go test` leaves out the tests with the build tag {tag}. To gate them, add `-tags={tag}`."
