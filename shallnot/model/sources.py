"""Tests as their source shows them, and the plugins that find them."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum

from attrs import frozen

from shallnot.model.results import Case

#: Stands, in a title, for text that is only known at run time. It matches any text.
HOLE = "\0"


@frozen(kw_only=True, slots=False)
class TestId:
    """Names one test in the source, tagged or not. All the cases of a parametrized test share it."""

    # Its name starts with `Test`, so pytest would collect it from any test module that imports it.
    __test__ = False

    #: As reports name it.
    file: str
    #: The groups or classes around the test, and then its own title. A part may hold `HOLE`s.
    path: tuple[str, ...]


@frozen(kw_only=True, slots=False)
class Tag:
    """One `verifies` tag in the source."""

    #: What stands after `verifies`, unparsed, such as `REQ-1~1, REQ-2~1`.
    text: str
    #: The line on which that text stands.
    line: int


class Mark(Enum):
    """What the source says about running a test, from most alive to least."""

    LIVE = "live"
    #: Skipped, or expected to fail, on a condition that only a run can settle.
    CONDITIONAL = "conditional"
    EXPECTED_TO_FAIL = "expected to fail"
    SKIPPED = "skipped"
    #: It has no body to run, so a clean result for it is no pass.
    TODO = "todo"


_MARK_RANKS = {mark: rank for rank, mark in enumerate(Mark)}


def least_alive(*marks: Mark) -> Mark:
    """Picks the mark that stands where several apply."""
    return max(marks, key=_MARK_RANKS.__getitem__)


class Flaw(Enum):
    """Why a body cannot fail, as a message says it."""

    EMPTY = "has no body"
    NO_ASSERTION = "asserts nothing"
    CONSTANT = "asserts only what is always true"
    SWALLOWED = "catches the failure of its own assertions"
    UNREACHABLE = "never reaches its assertions"
    ONLY_IN_HANDLER = "asserts only where it catches an error, and passes if none comes"
    NOT_AWAITED = "does not wait for its assertions"
    NOT_CHECKED = "collects soft assertions, and never checks them"
    ONLY_TYPES = "checks only types, which a run does not"
    ANY_ERROR = "passes on any error at all, even that of code which is not written yet"
    #: It may well be able to fail, so the test is reported and not called hollow.
    UNREADABLE = "holds syntax that its parser cannot read"


@frozen(kw_only=True, slots=False)
class Body:
    """A function with no working assertion of its own. One that has or may have one is None instead."""

    #: Why its own statements cannot fail.
    flaw: Flaw
    #: The bare names of what it calls, any of which may be a helper that asserts.
    calls: tuple[str, ...] = ()
    #: Those of them that are taken to assert, unless they are helpers that are seen not to.
    checks: tuple[str, ...] = ()


@frozen(kw_only=True, slots=False)
class Helper:
    """A named function that tests may call."""

    #: As it stands in the `calls` of its callers.
    name: str
    #: None: it asserts, or may.
    body: Body | None
    #: Whether other files can call it.
    shared: bool = True


#: What a result tells of its source: the test's title, and the parts of its place (folders, then file, then
#: classes). Two places agree when one ends with the other. Start a result's place with "" if its beginning
#: tells nothing, as with an absolute path.
Identity = tuple[str, tuple[str, ...]]


@frozen(kw_only=True, slots=False)
class SourceTest:
    """A test as its source shows it."""

    #: For people.
    name: str
    #: The path of the `SourceFile`.
    file: str
    #: The line of its tag or, with none of its own, of its title.
    line: int
    #: Its own tags, and those of the groups around it.
    tags: tuple[Tag, ...]
    #: The `path` of its `TestId`, which is what `Runner.select` gets. Empty: the name alone.
    path: tuple[str, ...] = ()
    #: What `Extractor.identify` gives for this test's results. It may hold `HOLE`s.
    title: str
    #: The `title` of each group around it, if its runner writes a group in which nothing ran as a test.
    group_titles: tuple[str, ...] = ()
    #: Tells namesakes apart: the test whose place ends most like the result's place wins.
    place: tuple[str, ...] = ()
    #: It also has a tag that is built at run time.
    dynamic: bool = False
    #: Whether it runs.
    mark: Mark = Mark.LIVE
    #: The runner's own labels on it, to which the project's settings may give a meaning.
    labels: tuple[str, ...] = ()
    #: None if it asserts, or may.
    body: Body | None = None
    #: The reason in its `shallnot: no-assertion REASON` comment.
    waiver: str = ""
    #: The reason in its `shallnot: no-proof REASON` comment.
    proof_waiver: str = ""
    #: What would mend it, should its tag reach no result.
    advice: str = ""

    @property
    def is_unread(self) -> bool:
        """Whether its parser failed on it, so that nothing is known of its assertions."""
        return self.body is not None and self.body.flaw is Flaw.UNREADABLE

    @property
    def id(self) -> TestId:
        """What tells it from every other test."""
        return TestId(file=self.file, path=self.path or (self.name,))


@frozen(kw_only=True)
class SourceFile:
    """All that an extractor may depend on, since its answer is cached."""

    #: As reports name it.
    path: str
    #: Decoded, with `\n` line ends.
    text: str
    #: Whether the tests without a tag are wanted too. An extractor that cannot find them may ignore this.
    with_untagged: bool = False


@frozen(kw_only=True, slots=False)
class Section:
    """A statement or a declaration in a file of the tests. It may be a test, or a group that holds some."""

    #: Its source. For a group, only what stands before the sections in it.
    text: str
    #: Its first line and its last.
    lines: tuple[int, int]
    #: The names by which other code uses it. With none, it acts on every test around it, as a set-up does.
    names: tuple[str, ...] = ()
    #: What a group holds.
    sections: tuple[Section, ...] = ()
    #: Whether other files can use it.
    shared: bool = True


@frozen(kw_only=True, slots=False)
class Outline:
    """What a file of the tests consists of. It tells which tests an edit of that file can touch."""

    #: In the file's order.
    sections: tuple[Section, ...]
    #: The tests in its folder and below get it with no import, as with a conftest.py.
    implicit: bool = False


@frozen(kw_only=True)
class Extractor:
    """Reads the tests of one language. Runners of the same language share one."""

    #: Unique among the installed extractors.
    name: str
    #: The endings of the file names that it reads. Empty: any file that no other extractor takes.
    suffixes: tuple[str, ...]
    #: Finds the tagged tests in a file. None passes the file on to the next extractor. So does a
    #: `SyntaxError`, and the file's tests are then reported as unread.
    extract: Callable[[SourceFile], Iterable[SourceTest] | None]
    #: The identities that a result may have in the source, the likeliest first. An empty place fits any.
    identify: Callable[[Case], Iterable[Identity]]
    #: A file's named functions, asked for when a test's fate hangs on what it calls.
    helpers: Callable[[SourceFile], Iterable[Helper]] | None = None
    #: Text that marks a file as this extractor's, ahead of those that go by suffix alone.
    signature: str = ""
    #: False if it cannot tell a comment from code. Its tags then raise nothing above a warning.
    exact: bool = True
    #: Globs for the names of tests and their support, where they lie among the code and in no test folder.
    test_files: tuple[str, ...] = ()
    #: The names of the files whose helpers serve all the tests below them, also from above a test root.
    shared_files: tuple[str, ...] = ()
    #: Splits a file into sections. Without it, any edit of a file touches all its tests.
    outline: Callable[[SourceFile], Outline] | None = None
    #: For tests that share a file with the code. Gets the file as it is and as it was, and gives the present
    #: code with the earlier tests. Without it, such tests are not replayed.
    with_earlier_tests: Callable[[SourceFile, SourceFile], str] | None = None


#: The helpers of each file, by its path.
Helpers = Mapping[str, tuple[Helper, ...]]
