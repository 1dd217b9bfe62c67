"""Recognises `cargo test` and `cargo nextest run`, and narrows them."""

import re
from collections.abc import Sequence

from shallnot.api import HOLE, Command, TestId, evolve
from shallnot.api.runners import split_command

_STARTS = re.compile(r"\bcargo (?:\+\S+ )?(?:test|nextest run)(?!\S)")


def recognises(command: Command) -> bool:
    return split_command(command) is not None and _STARTS.search(command.run) is not None


def select(command: Command, tests: Sequence[TestId]) -> Command | None:
    """Takes every test whose name holds that of one of these functions."""
    line = split_command(command)
    functions = sorted({test.path[-1] for test in tests})
    if line is None or "--exact" in line.words or HOLE in functions:
        return None
    if "--" in line.words:
        return line.with_words([*line.words, *functions])
    return line.with_words([*line.words, "--", *functions])


def dry_run(command: Command) -> Command | None:
    line = split_command(command)
    if line is None:
        return None
    end = line.words.index("--") if "--" in line.words else len(line.words)
    return evolve(line, redirection="").with_words([*line.words[:end], "--no-run"])


def stops_early(command: Command) -> bool:
    return _STARTS.search(command.run) is not None and "--no-fail-fast" not in command.run


def environment(command: Command) -> dict[str, str]:
    """Keeps insta from writing snapshots, and the tests' output where it can be told apart."""
    if _STARTS.search(command.run):
        return {"INSTA_UPDATE": "no", "RUST_TEST_NOCAPTURE": "0"}
    return {}
