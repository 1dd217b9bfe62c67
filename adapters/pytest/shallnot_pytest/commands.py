"""Recognises pytest's command line, and narrows it."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from shallnot.api import HOLE, Command, Project, TestId
from shallnot.api.runners import path_from, split_command
lazy from shallnot_pytest.environment import added_options

# pytest collects a file again for each node ID in it.
_MOST_NODE_IDS = 200
_TAKES_NO_VALUE = re.compile(r"-[qvsxl]+|--(?:quiet|verbose)|--[\w-]+=.*")
_STOPPING_OPTION = re.compile(
    r"(?<!\S)(?:-[qvsl]*x[qvsl]*|--exitfirst|--sw|--stepwise|--maxfail[= ](\d+))(?!\S)"
)


def recognises(command: Command) -> bool:
    line = split_command(command)
    return line is not None and any(posixpath.basename(word) in ("pytest", "py.test") for word in line.words)


def select(command: Command, tests: Sequence[TestId]) -> Command | None:
    """Names each test by its node ID, which takes all its parameters."""
    if any(test.path[0] == HOLE for test in tests):
        return None
    if len(tests) > _MOST_NODE_IDS:
        return select_files(command, tests)
    return _with_nodes(command, {"::".join((path_from(command, test.file), *test.path)) for test in tests})


def select_files(command: Command, tests: Sequence[TestId]) -> Command | None:
    return _with_nodes(command, {path_from(command, test.file) for test in tests})


def _with_nodes(command: Command, node_ids: Collection[str]) -> Command | None:
    line = split_command(command)
    if line is None:
        return None
    return line.with_words([*_without_folders_of(node_ids, line.words), *sorted(node_ids)])


def _without_folders_of(node_ids: Collection[str], words: Sequence[str]) -> Iterator[str]:
    """A folder that the line names would run whole. One that may be the value of an option stays."""
    for previous, word in pairwise(("", *words)):
        folder = posixpath.join(posixpath.normpath(word), "").removeprefix("./")
        is_value = previous.startswith("-") and not _TAKES_NO_VALUE.fullmatch(previous)
        if is_value or not any(node_id.startswith(folder) for node_id in node_ids):
            yield word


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
