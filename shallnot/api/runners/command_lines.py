"""Takes a test command apart, so that a runner can tell whether it is its own, and narrow it."""

import posixpath
import re
import shlex
from collections.abc import Sequence

from attrs import evolve, frozen

from shallnot.model.settings import Command

# Words, and at most one redirection of the output. With anything more, only a shell knows what the line does.
_SIMPLE_LINE = re.compile(
    r"""(?P<words>(?:[^'"\\;&|<>()$`#*?\n]|'[^']*'|"[^"\\$`]*")+?)"""
    r"""(?P<redirection>\s+>\s*(?:[\w./-]+|'[^']*')(?:\s+2>&1)?)?\s*"""
)


@frozen(kw_only=True)
class CommandLine:
    """A command that starts one program."""

    #: The command that it was read from.
    command: Command
    #: The program and its arguments, unquoted. Variables that the line sets come first.
    words: tuple[str, ...]
    #: What sends its output to a file, as it was written. Empty if nothing does.
    redirection: str

    def with_words(self, words: Sequence[str]) -> Command:
        """Makes the same command with other words."""
        return evolve(self.command, run=" ".join(map(_quoted, words)) + self.redirection)


def split_command(command: Command) -> CommandLine | None:
    """None for a line with pipes, several commands, globs or substitutions."""
    line = _SIMPLE_LINE.fullmatch(command.run)
    if line is None:
        return None
    words = tuple(shlex.split(line["words"]))
    return CommandLine(command=command, words=words, redirection=line["redirection"] or "")


def path_from(command: Command, path: str) -> str:
    """Names a file of the project as the command sees it from its folder."""
    # Any absolute folder will do, if it is deep enough for paths that start with `..`.
    root = "/_" * 50
    return posixpath.relpath(posixpath.join(root, path), posixpath.join(root, command.dir))


def _quoted(word: str) -> str:
    # To quote a whole `NAME=value` would make it the name of a program.
    if variable := re.fullmatch(r"(\w+=)(.*)", word):
        return variable[1] + shlex.quote(variable[2])
    return shlex.quote(word)
