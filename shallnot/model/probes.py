"""What the judge asks of a runner's probe, and what the probe reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, StrEnum, auto
from typing import Any, Protocol

from attrs import frozen

from shallnot.model.base import Location
from shallnot.model.settings import Command
from shallnot.model.setup import Project
from shallnot.model.sources import SourceTest


@frozen(kw_only=True)
class Subject:
    """A test to look into."""

    #: As its source shows it.
    test: SourceTest
    #: Its own source.
    text: str
    #: Its source, with that of the imports, helpers and set-up in its file that it uses.
    basis: str


class Mutation(StrEnum):
    """A way to break a function."""

    #: It runs, and returns another value of the same type.
    SKEW = "skew"
    #: It runs, and returns a value with other keys or more in it, or something in place of nothing.
    RESHAPE = "reshape"
    #: It runs, and returns nothing or the empty value of its type. To notice only that proves nothing.
    EMPTY = "empty"
    #: It does nothing.
    SKIP = "skip"


@frozen(kw_only=True)
class Reach:
    """A function of the product that a test ran."""

    #: For people.
    name: str
    #: Where it is defined. Its file starts at the project's root.
    location: Location
    #: What the probe knows it by.
    key: str
    #: 0 if the test's code called it, and more the deeper it lies.
    depth: int
    #: False if it only prepares: it is a constructor, or ran in the test's set-up.
    is_called: bool
    #: The ways in which the probe can break it.
    mutations: tuple[Mutation, ...] = ()


@frozen(kw_only=True)
class Trace:
    """What one test touched when it ran with nothing broken."""

    #: That test.
    subject: Subject
    #: Why it tells nothing, as when the test failed or the probe never saw it.
    fault: str = ""
    #: In the order in which they were called.
    reached: tuple[Reach, ...] = ()
    #: It may touch the product in another way: by naming its data, reading a file or starting a process.
    has_other_contact: bool = False
    #: The product's function that the test itself calls while a mock stands in its place.
    mocked: str = ""
    #: How long the run took.
    seconds: float = 0


@frozen(kw_only=True)
class Trial:
    """One run of a test with one function broken."""

    #: That test.
    subject: Subject
    #: That function.
    reach: Reach
    #: How to break it.
    mutation: Mutation
    #: How long it may take.
    seconds: float


class Reaction(Enum):
    """What a test made of a broken function."""

    PASSED = auto()
    #: One of its own assertions failed.
    NOTICED = auto()
    #: It failed in another way.
    CRASHED = auto()
    #: The function behaved as always, or the time ran out.
    UNKNOWN = auto()


@frozen(kw_only=True)
class Observation:
    """The outcome of a trial."""

    #: What the test did.
    reaction: Reaction
    #: The value that the function returned in place of `right`. Both are empty if it did nothing.
    wrong: str = ""
    #: The value that it would have returned.
    right: str = ""


class Probe(Protocol):
    """Runs tests for the judge. Either method may raise `NoVerdictError` to say why it cannot."""

    def trace(self, subjects: Sequence[Subject]) -> Iterable[Trace]:
        """Runs each test with nothing broken. The trials that follow are of these tests alone."""

    def run(self, trials: Sequence[Trial]) -> Iterable[Observation]:
        """Gives an observation for each trial, in order. No two are of one test."""


class ProbeServer(Protocol):
    """A process that answers in lines of JSON, through the pipes in the folder `$SHALLNOT_PROBE`."""

    def ask(self, request: Mapping[str, Any], seconds: float | None = None) -> Any:
        """Writes to the pipe `requests`, and reads `answers`. With None, the time ran out."""

    def close(self) -> None:
        """Ends the process. The kernel does so anyway when the proofs are done."""


class ProbeHost(Protocol):
    """What the kernel offers a probe. Paths are absolute."""

    #: The test command, as the config has it.
    command: Command
    #: The project's files, as `Runner.detect` sees them.
    project: Project
    #: The project's root.
    root: str
    #: The command's folder.
    folder: str
    #: The top folder of the repository.
    top: str
    #: The only folder that a guarded process can write to.
    scratch: str

    def files(self, suffixes: tuple[str, ...], *, of_tests: bool) -> list[str]:
        """The repository's files with these endings: those of the tests, or those of the product."""

    def is_of_tests(self, path: str) -> bool:
        """Whether a file is a test, or a helper or data of the tests."""

    def results_files(self, subjects: Sequence[Subject]) -> list[str]:
        """The files that an ordinary run of the command wrote. If there was none yet, it runs these tests."""

    def build(self, words: Sequence[str], folder: str) -> str:
        """Runs a program that runs no test, with no guard, and gives what it printed."""

    def run(
        self, words: Sequence[str], folder: str, variables: Mapping[str, str], seconds: float | None = None
    ) -> tuple[int | None, str]:
        """Runs a program under the guard.

        Gives its exit code, or None if the time ran out, and its output.
        """

    def serve(
        self, line: str, folder: str, variables: Mapping[str, str], supply: Callable[[str], str] | None = None
    ) -> ProbeServer:
        """Starts a shell line under the guard. If it writes `{"need": NAME}`, it gets `supply(NAME)` back."""
