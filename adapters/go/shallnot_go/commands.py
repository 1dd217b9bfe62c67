"""Recognises `go test`, and narrows it."""

import posixpath
from collections.abc import Sequence

from shallnot.api import HOLE, Command, TestId, evolve
from shallnot.api.runners import path_from, split_command

_ALL_PACKAGES = "./..."


def recognises(command: Command) -> bool:
    line = split_command(command)
    return line is not None and ("go", "test") in zip(line.words, line.words[1:], strict=False)


def select(command: Command, tests: Sequence[TestId]) -> Command | None:
    """Takes the tests' packages, and their top-level functions with all the subtests in them."""
    line = split_command(command)
    if line is None or _ALL_PACKAGES not in line.words or any(word.startswith("-run") for word in line.words):
        return None
    if not all(test.file.endswith("_test.go") for test in tests):
        # Any package may call such a helper.
        return None
    folders = {posixpath.dirname(test.file) for test in tests}
    selection = sorted(f"./{path_from(command, folder)}" for folder in folders)
    functions = sorted({test.path[0] for test in tests})
    if HOLE not in functions:
        selection.append(f"-run=^({'|'.join(functions)})$")
    index = line.words.index(_ALL_PACKAGES)
    return line.with_words([*line.words[:index], *selection, *line.words[index + 1 :]])


def dry_run(command: Command) -> Command | None:
    line = split_command(command)
    if line is None:
        return None
    words = [word for word in line.words if word != "-json"]
    return evolve(line, redirection="").with_words([*words, "-run=^$"])
