"""Recognises pytest's command line, and narrows it."""

import posixpath
import re
from collections.abc import Sequence

from shallnot.api import HOLE, Command, Project, TestId
from shallnot.api.runners import path_from, split_command
lazy from shallnot_pytest.environment import added_options

_STOPPING_OPTION = re.compile(
    r"(?<!\S)(?:-[qvsl]*x[qvsl]*|--exitfirst|--sw|--stepwise|--maxfail[= ](\d+))(?!\S)"
)


def recognises(command: Command) -> bool:
    line = split_command(command)
    return line is not None and any(posixpath.basename(word) in ("pytest", "py.test") for word in line.words)


def select(command: Command, tests: Sequence[TestId]) -> Command | None:
    """Names each test by its node ID, which takes all its parameters."""
    line = split_command(command)
    if line is None or any(test.path[0] == HOLE for test in tests):
        return None
    node_ids = {"::".join((path_from(command, test.file), *test.path)) for test in tests}
    # A folder that the line names already stays, and its tests run too.
    return line.with_words([*line.words, *sorted(node_ids)])


def dry_run(command: Command) -> Command | None:
    line = split_command(command)
    if line is None:
        return None
    # The last value stands, and with an empty one pytest writes no file.
    return line.with_words([*line.words, "--collect-only", "-q", "--junitxml="])


def stops_early(command: Command, project: Project) -> bool:
    if not re.search(r"\bpy\.?test\b", command.run):
        return False
    return stops_at_a_failure(f"{added_options(project, command.dir)} {command.run}")


def stops_at_a_failure(options: str) -> bool:
    counts = _STOPPING_OPTION.findall(options)
    return bool(counts) and counts[-1] != "0"
