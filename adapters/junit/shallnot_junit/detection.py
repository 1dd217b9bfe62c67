"""Finds the Maven and Gradle builds in a repository, and how to run each as it stands."""

import os
import posixpath
from collections.abc import Iterator

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import outermost, own_files
from shallnot_junit.pom import surefire_setup

_GRADLE_FILES = "**/{settings,build}.gradle{,.kts}"


def detect(project: Project) -> RunnerSetup | None:
    maven, gradle = (_builds(project, pattern) for pattern in ("**/pom.xml", _GRADLE_FILES))
    # A project that keeps both builds is run with the one whose wrapper it commits.
    maven = [each for each in maven if each not in gradle or not project.is_file(f"{each}/gradlew")]
    gradle = [each for each in gradle if each not in maven]
    # Such a build is an app's shell, as React Native and Flutter make.
    gradle = [each for each in gradle if posixpath.basename(each) != "android"]
    if not (maven or gradle):
        return None
    setups = [surefire_setup(project, posixpath.normpath(f"{folder}/pom.xml")) for folder in maven]
    return RunnerSetup(
        commands=(*(_maven(project, each) for each in maven), *(_gradle(project, each) for each in gradle)),
        tests=outermost(root for folder in (*maven, *gradle) for root in _test_roots(project, folder)),
        edits=tuple(edit for setup in setups for edit in setup.edits),
        steps=tuple(step for setup in setups for step in setup.steps),
        ignore=(*["target/"] * bool(maven), *["build/", ".gradle/"] * bool(gradle)),
    )


def _builds(project: Project, pattern: str) -> list[str]:
    return list(outermost(posixpath.dirname(path) or "." for path in own_files(project, pattern)))


def _maven(project: Project, folder: str) -> Command:
    # One module's failure must not keep the others' tests from running.
    options = "-B test -Dmaven.test.failure.ignore=true"
    if "build-cache" in (project.read_text(f"{folder}/.mvn/extensions.xml") or ""):
        options += " -Dmaven.build.cache.enabled=false"
    modules = "**/" * (len(project.glob(f"{folder}/**/pom.xml")) > 1)
    results = posixpath.normpath(f"{folder}/{modules}target/surefire-reports/TEST-*.xml")
    return Command(run=f"{_launcher(project, folder, 'mvn')} {options}", dir=folder, results=(results,))


def _gradle(project: Project, folder: str) -> Command:
    """Without `cleanTest` and `--no-build-cache`, Gradle replays earlier results."""
    nested = any(
        posixpath.dirname(path) not in (folder, "") for path in project.glob(f"{folder}/{_GRADLE_FILES}")
    )
    results = posixpath.normpath(f"{folder}/{'**/' * nested}build/test-results/test*/TEST-*.xml")
    run = f"{_launcher(project, folder, 'gradle')} cleanTest test --no-build-cache --continue"
    return Command(run=run, dir=folder, results=(results,))


def _launcher(project: Project, folder: str, tool: str) -> str:
    if not project.is_file(f"{folder}/{tool}w"):
        return tool
    return f"{tool}w" if os.name == "nt" else f"./{tool}w"


def _test_roots(project: Project, folder: str) -> Iterator[str]:
    files = own_files(project, f"{folder}/**/src/test/**/*.{{java,kt}}")
    yield from {path[: path.index("src/test/")] + "src/test" for path in files} or [folder]
