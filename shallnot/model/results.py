"""Test results, and the plugins that read them."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import BinaryIO

from attrs import frozen

#: A failure's message is cut to this many characters, so that memory does not grow with it.
MAX_MESSAGE = 2000


_CUT = "\n[the middle is cut]\n"


def cut_message(text: str, limit: int = MAX_MESSAGE) -> str:
    """Keeps the start and the end of a long message, and says that the rest is cut."""
    if len(text) <= limit:
        return text
    room = (limit - len(_CUT)) // 2
    return text[:room] + _CUT + text[-room:]


class Outcome(StrEnum):
    """How a test ended, from best to worst."""

    PASSED = "passed"
    NOT_RUN = "not_run"
    SKIPPED = "skipped"
    FAILED = "failed"
    ERRORED = "errored"


FAILING = frozenset({Outcome.FAILED, Outcome.ERRORED})


@frozen(kw_only=True)
class Suite:
    """A group of cases, with what its header claims."""

    #: As the runner wrote it.
    name: str = ""
    #: The names of the suites around it, from the outermost.
    parents: tuple[str, ...] = ()
    #: None where the header gives no number.
    claimed_tests: int | None = None
    #: How many of them the header counts as skipped.
    claimed_skips: int = 0
    #: The names of the suite's properties, which help to recognise its runner.
    properties: tuple[str, ...] = ()


# There are many of these, and they are made twice as fast by position as by keyword.
@frozen
class Case:
    """One result of one test. Tags are read from its name, its class name and `verifies` properties."""

    #: As the runner wrote it.
    name: str
    #: How it ended.
    outcome: Outcome
    #: Its class, module or package.
    classname: str = ""
    #: The innermost suite that holds it.
    suite: Suite = Suite()
    #: Why it did not pass.
    message: str = ""
    #: The name and value of each of its properties.
    properties: tuple[tuple[str, str], ...] = ()
    #: The source file, where the runner names it.
    file: str = ""
    #: The duration as the runner wrote it.
    time: str = ""
    #: The `type` of its `skipped` element, if it has one, even where a failure outweighs that.
    skip_type: str = ""
    #: It passed after failed attempts.
    flaky: bool = False
    #: Its `verifies` properties were printed, which the code under test can do too. So they bind only where
    #: the test's own source holds them. Unless it passed, it may not have come to print its source's tags.
    tags_are_printed: bool = False
    #: The runner expected it to fail, so its pass proves nothing.
    expected_to_fail: bool = False
    #: Its failure kept other tests from running, so it can never be known debt.
    stops_others: bool = False

    @property
    def label(self) -> str:
        """The name for people. Some runners repeat the name as the class name."""
        if self.classname in ("", self.name):
            return self.name
        return f"{self.classname} › {self.name}"


@frozen(kw_only=True)
class SuiteError:
    """A failure that belongs to no case: a file that did not compile, a hook that threw."""

    #: The name of the suite, file or package.
    suite: str
    #: What the runner said.
    message: str


@frozen(kw_only=True)
class Results:
    """What one results file holds."""

    #: As reports name it.
    path: str
    #: In the file's order.
    cases: tuple[Case, ...]
    #: The failures outside any case.
    errors: tuple[SuiteError, ...] = ()
    #: A header counts failures, or says in another way that the run did not succeed.
    claims_failures: bool = False
    #: What the file calls itself, such as the name of its root element's run.
    producer: str = ""


@frozen(kw_only=True)
class ResultsReader:
    """A results format."""

    #: Unique among the installed results readers.
    name: str
    #: The endings of the files that it is offered from a results folder.
    suffixes: tuple[str, ...]
    #: Whether a file may be in this format, by its path and first 4 KiB. A damaged one must be taken too.
    recognises: Callable[[str, bytes], bool]
    #: Given the open file and its path. None: sound, but not results. A broken file is `NoVerdictError`.
    read: Callable[[BinaryIO, str], Results | None]
    #: Like `read`, for a large file. It starts work on another core, and gives a function that waits for the
    #: results. If that gives None, `read` is called after all.
    start_reading: Callable[[BinaryIO, str], Callable[[], Results | None]] | None = None
    #: For `doctor`, given a file that `read` took: a line for each place where it departs from the format.
    explain: Callable[[BinaryIO, str], Iterable[str]] | None = None
