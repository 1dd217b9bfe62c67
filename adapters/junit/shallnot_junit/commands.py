"""Recognises Maven's and Gradle's command lines, and narrows them."""

import re
from collections.abc import Sequence

from shallnot.api import HOLE, Command, Project, TestId
from shallnot.api.runners import CommandLine, path_from, split_command

_MAVEN = re.compile(r"(?:.*/)?mvnw?(?:\.cmd)?")
_GRADLE = re.compile(r"(?:.*/)?gradlew?(?:\.bat)?")
_MAVEN_PHASES = ("test", "package", "integration-test", "verify", "install")
_FAILS_FAST = re.compile(r"--fail-fast|\bfailFast\W+true|skipAfterFailureCount\W+[1-9]")


def recognises(command: Command) -> bool:
    line = split_command(command)
    return line is not None and (_starts(_MAVEN, line) or _starts(_GRADLE, line))


def select(command: Command, tests: Sequence[TestId]) -> Command | None:
    """Takes the tests' outermost classes, as the two tools differ in how they name what is nested."""
    line = split_command(command)
    if line is None or "test" not in line.words or any(test.path[0] == HOLE for test in tests):
        return None
    if any(word.startswith(("-Dtest=", "--tests")) for word in line.words):
        return None
    classes = sorted({test.path[0].partition("$")[0] for test in tests})
    if _starts(_MAVEN, line):
        patterns = ",".join(f"{name},{name}$*" for name in classes)
        return line.with_words([*line.words, f"-Dtest={patterns}", "-Dsurefire.failIfNoSpecifiedTests=false"])
    # Gradle fails each project of a build in which its filter finds nothing.
    is_one_project = not any("**" in pattern for pattern in command.results)
    if not (is_one_project and all(path_from(command, test.file).startswith("src/test/") for test in tests)):
        return None
    after_task = line.words.index("test") + 1
    filters = [*("--tests", f"{name}*") for name in classes]
    return line.with_words([*line.words[:after_task], *filters, *line.words[after_task:]])


def dry_run(command: Command) -> Command | None:
    line = split_command(command)
    if line is None:
        return None
    if _starts(_MAVEN, line):
        return line.with_words(
            [*(word for word in line.words if word not in (*_MAVEN_PHASES, "clean")), "test-compile"]
        )
    if "test" not in line.words:
        return None
    options = [word for word in line.words if word in ("--offline", "--no-daemon")]
    return line.with_words([line.words[0], *options, "testClasses"])


def stops_early(command: Command, project: Project) -> bool:
    if not re.search(r"\b(?:mvn|gradle)w?\b", command.run):
        return False
    builds = [
        project.read_text(f"{command.dir}/{name}") or ""
        for name in ("pom.xml", "build.gradle", "build.gradle.kts")
    ]
    return any(map(_FAILS_FAST.search, (command.run, *builds)))


def _starts(program: re.Pattern[str], line: CommandLine) -> bool:
    return bool(line.words) and program.fullmatch(line.words[0]) is not None
