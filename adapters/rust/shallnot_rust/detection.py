"""Finds the Cargo packages and workspaces in a repository."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import WORK_FOLDER, outermost, own_files, results_file
from shallnot_rust import RESULTS_NAME

_SAMPLE_FOLDER = re.compile(r"(?:^|/)(?:tests?|fixtures|templates?|fuzz|target)/")
_HOLDS_A_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case)\b")
_TESTS_OF_A_FEATURE = re.compile(r'#!\[cfg\(feature = "([\w-]+)"|#\[cfg\(all\(test, feature = "([\w-]+)"')


def detect(project: Project) -> RunnerSetup | None:
    manifests = [path for path in own_files(project, "**/Cargo.toml") if not _SAMPLE_FOLDER.search(path)]
    if not manifests:
        return None
    packages = [posixpath.dirname(path) or "." for path in manifests]
    folders = outermost(packages)
    sources = {
        path: project.read_text(path) or ""
        for package in packages
        for path in own_files(project, f"{package}/{{src,tests}}/**/*.rs")
    }
    # Unit tests stand in the files of the code.
    roots = [posixpath.normpath(f"{package}/{name}") for package in packages for name in ("src", "tests")]
    return RunnerSetup(
        commands=tuple(_command(project, folder) for folder in folders),
        tests=outermost(filter(project.is_dir, roots)) or folders,
        ignore=(f"{WORK_FOLDER}/", "target/"),
        steps=(*_packages_left_out(project, folders, packages), *_features_left_out(list(sources.values()))),
    )


def _manifest(project: Project, folder: str) -> str:
    return project.read_text(f"{folder}/Cargo.toml") or ""


def _command(project: Project, folder: str) -> Command:
    """Cargo names each test program on its other stream.

    Only `--show-output` keeps what passing tests print.
    """
    path, from_folder = results_file(folder, RESULTS_NAME)
    scope = " --workspace"
    if "default-members" in _manifest(project, folder):
        scope = ""
    run = f"cargo test{scope} --no-fail-fast -- --show-output > {shlex.quote(from_folder)} 2>&1"
    return Command(run=run, dir=folder, results=(path,))


def _packages_left_out(project: Project, folders: Sequence[str], packages: Sequence[str]) -> Iterator[str]:
    for package in sorted(set(packages).difference(folders)):
        [folder] = outermost(each for each in folders if outermost([each, package]) == (each,))
        if "[workspace" not in _manifest(project, folder) or "[workspace]" in _manifest(project, package):
            yield (
                f"`cargo test` leaves out {package}, which is no member of the workspace. To gate it, "
                "add it to `test_commands`."
            )


def _features_left_out(sources: Sequence[str]) -> Iterator[str]:
    found = {*_TESTS_OF_A_FEATURE.findall(text) for text in sources if _HOLDS_A_TEST.search(text)}
    if features := sorted({"".join(groups) for groups in found}):
        yield (
            f"Some tests need the features {', '.join(features)}. "
            "`cargo test` leaves out those that are off by default. To gate them, add `--features`."
        )
