"""Finds the Go modules in a repository."""

import posixpath
import shlex

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import WORK_FOLDER, outermost, own_files, results_file


def detect(project: Project) -> RunnerSetup | None:
    modules = [posixpath.dirname(path) or "." for path in own_files(project, "**/go.mod")]
    tested = {_module_of(path, modules) for path in own_files(project, "**/*_test.go")} if modules else set()
    # `go test ./...` stops at a nested module, and fails in one that has no package.
    folders = [each for each in modules if each in tested] or outermost(modules)
    if not folders:
        return None
    return RunnerSetup(
        commands=tuple(map(_command, folders)), tests=outermost(folders), ignore=(f"{WORK_FOLDER}/",)
    )


def _module_of(path: str, modules: list[str]) -> str:
    return max((each for each in modules if path.startswith(f"{each}/")), key=len, default=".")


def _command(folder: str) -> Command:
    """`-count=1` keeps Go from replaying results that it has cached."""
    path, from_folder = results_file(folder, "go.jsonl")
    return Command(
        run=f"go test -json -count=1 ./... > {shlex.quote(from_folder)}", dir=folder, results=(path,)
    )
