"""Finds the Maven and Gradle builds in a repository, and how to run each as it stands."""

import os
import posixpath
import re
from collections.abc import Iterator

from shallnot.api import Command, Project, RunnerSetup
from shallnot.api.runners import outermost, own_files
from shallnot_junit.maven import MavenBuild

_GRADLE_FILES = "**/{settings,build}.gradle{,.kts}"
_OTHER_GRADLE_SUITE = re.compile(r"(?:^|/)src/(?!android)([a-z]\w*Tests?|it|e2e)/")


def detect(project: Project) -> RunnerSetup | None:
    maven_folders, gradle_folders = _builds(project)
    if not (maven_folders or gradle_folders):
        return None
    setups = [_maven(project, folder) for folder in maven_folders]
    setups += [_gradle(project, folder) for folder in gradle_folders]
    return RunnerSetup(
        commands=tuple(*setup.commands for setup in setups),
        tests=outermost(*setup.tests for setup in setups),
        edits=tuple(*setup.edits for setup in setups),
        steps=tuple(*setup.steps for setup in setups),
        faults=tuple(*setup.faults for setup in setups),
        ignore=tuple(dict.fromkeys(*setup.ignore for setup in setups)),
    )


def _builds(project: Project) -> tuple[list[str], list[str]]:
    """The folders of the Maven builds, and those of the Gradle builds."""
    maven = list(outermost(map(_folder_of, own_files(project, "**/pom.xml"))))
    gradle = []
    for folder in outermost(map(_folder_of, own_files(project, _GRADLE_FILES))):
        # Such a build is an app's shell, as React Native and Flutter make.
        if posixpath.basename(folder) == "android":
            continue
        # A project that keeps both builds is run with the one whose wrapper it commits.
        if folder in maven and project.is_file(f"{folder}/gradlew"):
            maven.remove(folder)
        if folder not in maven:
            gradle.append(folder)
    return maven, gradle


def _folder_of(path: str) -> str:
    return posixpath.dirname(path) or "."


def _maven(project: Project, folder: str) -> RunnerSetup:
    build = MavenBuild(project, folder)
    phase, reports = "test", "target/surefire-reports"
    if build.runs_failsafe:
        phase, reports = "verify", "target/{surefire,failsafe}-reports"
    if build.has_modules:
        reports = f"**/{reports}"
    # One module's failure must not keep the others' tests from running.
    run = f"{_launcher(project, folder, 'mvn')} -B {phase} -Dmaven.test.failure.ignore=true"
    if "build-cache" in (project.read_text(f"{folder}/.mvn/extensions.xml") or ""):
        run += " -Dmaven.build.cache.enabled=false"
    setup = build.setup()
    return RunnerSetup(
        commands=(
            Command(run=run, dir=folder, results=(posixpath.normpath(f"{folder}/{reports}/TEST-*.xml"),)),
        ),
        tests=_test_roots(project, folder),
        edits=setup.edits,
        steps=setup.steps,
        faults=tuple(build.faults()),
        ignore=("target/",),
    )


def _gradle(project: Project, folder: str) -> RunnerSetup:
    reports = "build/test-results/test*"
    if any(_folder_of(path) != folder for path in project.glob(f"{folder}/{_GRADLE_FILES}")):
        reports = f"**/{reports}"
    # Without `cleanTest` and `--no-build-cache`, Gradle replays earlier results.
    run = f"{_launcher(project, folder, 'gradle')} cleanTest test --no-build-cache --continue"
    return RunnerSetup(
        commands=(
            Command(run=run, dir=folder, results=(posixpath.normpath(f"{folder}/{reports}/TEST-*.xml"),)),
        ),
        tests=_test_roots(project, folder),
        steps=tuple(_gradle_suites_left_out(project, folder)),
        ignore=("build/", ".gradle/"),
    )


def _gradle_suites_left_out(project: Project, folder: str) -> Iterator[str]:
    sources = own_files(project, f"{folder}/**/src/*/**/*.{{java,kt}}")
    for suite in sorted({*_OTHER_GRADLE_SUITE.findall(path) for path in sources}):
        yield (
            f"Gradle's `test` task leaves out the tests in src/{suite}. To gate them, add their task and its "
            "results to `test_commands`, and their folder to `tests`."
        )


def _launcher(project: Project, folder: str, tool: str) -> str:
    if not project.is_file(f"{folder}/{tool}w"):
        return tool
    if os.name == "nt":
        return f"{tool}w"
    return f"./{tool}w"


def _test_roots(project: Project, folder: str) -> tuple[str, ...]:
    files = own_files(project, f"{folder}/**/src/test/**/*.{{java,kt}}")
    return outermost(path[: path.index("src/test/")] + "src/test" for path in files) or (folder,)
