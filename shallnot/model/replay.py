"""What became of the earlier tests when they ran on the new code."""

from collections.abc import Mapping
from enum import Enum, auto

from attrs import field, frozen

from shallnot.model.findings import Change
from shallnot.model.sources import SourceTest, TestId


class Fate(Enum):
    """How an earlier test did on the new code."""

    PASSED = auto()
    #: It fails on the new code, and passes on the earlier code in the same copy.
    FAILED = auto()
    #: It uses a name that is gone, as after a rename.
    UNLOADED = auto()
    NOT_REPLAYED = auto()


@frozen(kw_only=True)
class EarlierTest:
    """A test as it stood before a change that can touch it."""

    test: SourceTest
    #: The lines that went and came, in the test or in what it uses. Nothing came if it was only dropped.
    edit: Change
    #: The IDs that it cites.
    cited: frozenset[str]
    fate: Fate
    #: Its failure, or why it was not replayed.
    reason: str = ""


@frozen(kw_only=True)
class Replay:
    """The evidence about a change's tests."""

    tests: tuple[EarlierTest, ...] = ()
    #: The earlier tests whose cases are known, by their IDs without tags.
    counted: frozenset[TestId] = frozenset()
    #: By each requirement's ID, the names of those cases.
    cases_before: Mapping[str, tuple[str, ...]] = field(factory=dict)
    #: The same for the cases that ran now, less those of the earlier tests that are not counted.
    cases_now: Mapping[str, tuple[str, ...]] = field(factory=dict)
    #: The tagged tests that are still in the source and run fewer cases, each with the number before and now.
    silenced: tuple[tuple[SourceTest, int, int], ...] = ()
    #: The present tests in edited files that differ from their earlier versions in their tags alone.
    unchanged: frozenset[TestId] = frozenset()
    #: Each helper that no longer loads, with the error. Its new version stood in for it.
    unloaded_helpers: tuple[tuple[str, str], ...] = ()
