"""What plugins tell `init`. They describe edits; the kernel makes them."""

from collections.abc import Callable
from typing import Protocol

from attrs import frozen

from shallnot.model.settings import Command


class Project(Protocol):
    """A read-only view of a project. Paths use `/` and start at its root."""

    def __hash__(self) -> int:
        """One view serves a whole reading, so what is learnt from it may be cached by it."""

    def is_file(self, path: str) -> bool:
        """Whether a file is there."""

    def is_dir(self, path: str) -> bool:
        """Whether a folder is there."""

    def read_text(self, path: str) -> str | None:
        """The file's text with `\\n` line ends, or None if it does not exist."""

    def glob(self, pattern: str) -> list[str]:
        """The matching files, sorted, outside the folders that are excluded by default."""


@frozen(kw_only=True)
class Edit:
    """A change to one file. Several edits of a file are applied in turn."""

    #: From the project's root.
    path: str
    #: A few words for the user, such as "the end-of-turn hook".
    purpose: str
    #: From the present text (None: no such file) to the wanted one, both with `\n` line ends.
    #: It must leave its own output as it is, and raise `NoVerdictError` for text it cannot parse.
    apply: Callable[[str | None], str]


@frozen(kw_only=True)
class Setup:
    """Edits to make, and the steps that only the user can take."""

    #: `init` makes them all, or none.
    edits: tuple[Edit, ...] = ()
    #: Whole sentences, which `init` prints.
    steps: tuple[str, ...] = ()


@frozen(kw_only=True)
class RunnerSetup(Setup):
    """How to run one project's tests as they stand."""

    #: Each with its own `results`. All paths start at the project's root.
    commands: tuple[Command, ...]
    #: The folders that hold the tests.
    tests: tuple[str, ...]
    #: `.gitignore` lines for what the commands write.
    ignore: tuple[str, ...] = ()
    #: Whole sentences on what keeps tests from running. `init` prints them, and `doctor` counts them.
    faults: tuple[str, ...] = ()
