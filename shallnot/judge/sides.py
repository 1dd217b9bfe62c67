"""The two sides of a comparison, with what each check of a change needs to know of them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from attrs import field, frozen

from shallnot.judge.ledger import Ledger
from shallnot.model.baseline import Baseline
from shallnot.model.findings import Category, Change
from shallnot.model.replay import Replay
from shallnot.model.sources import SourceTest, TestId
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import ids_cited_by


@frozen(kw_only=True)
class Sides:
    """Two states of a project, and the ledger for what changed between them."""

    before: Baseline
    after: Baseline
    ledger: Ledger
    #: The tagged tests with no result, where results are known.
    unrun: Collection[TestId] = ()
    #: The tests that may skip themselves, and ran here.
    ran_on_a_condition: Collection[TestId] = ()
    replay: Replay = field(factory=Replay)
    beside_code: bool = True
    #: The IDs that a test cites on either side. None if the tags are not all known.
    cited: Collection[str] | None = None
    #: By each superseded ID, the name of its successor.
    successors: Mapping[str, str] = field(factory=dict)

    @cached_property
    def tests_before(self) -> dict[str, list[SourceTest]]:
        """The tests that count, by the ID that they cite."""
        return _by_cited_id(self.before.tests, self.before.hollow)

    @cached_property
    def tests_after(self) -> dict[str, list[SourceTest]]:
        return _by_cited_id(self.after.tests, self.void)

    @cached_property
    def all_tests_after(self) -> dict[str, list[SourceTest]]:
        return _by_cited_id(self.after.tests, ())

    @cached_property
    def void(self) -> frozenset[TestId]:
        """The new tests that take no other's place, as they cannot fail or are out of the runner's sight."""
        # Where that happens to a test that kept its name, other findings say so.
        void = self.after.hollow.union(self.unrun)
        if void:
            void -= {test.id for test in self.before.tests} - self.before.hollow
        return void

    def still_cite(self, old: Requirement) -> bool:
        """Whether a test of a requirement that moved still cites the ID that it left."""
        earlier = {test.id for test in self.tests_before[old.id]}
        return any(test.id in earlier for test in self.tests_after[old.id])

    def is_draft(self, old: Requirement) -> bool:
        """Whether an edit of this requirement is planning, since nothing rests on it."""
        if self.beside_code:
            return False
        return old.status is Status.PLANNED or (self.cited is not None and old.id not in self.cited)

    def report(
        self,
        category: Category,
        state: str,
        fix: str,
        old: Requirement | None,
        new: Requirement | None,
        *,
        note: str = "",
        sure: bool = True,
    ) -> None:
        """Raises a finding about one requirement. The `note` follows its present text."""
        requirement = new or old
        assert requirement
        self.ledger.add(
            category,
            f"requirement {requirement.ref} {state}",
            requirement.location,
            fix=fix,
            requirement_id=requirement.id,
            change=Change(before=_shown(old), after=f"{_shown(new)} {note}".strip()),
            sure=sure,
        )


def _shown(requirement: Requirement | None) -> str:
    if requirement is None:
        return ""
    return f"{requirement.ref}: {requirement.text}"


def _by_cited_id(tests: Iterable[SourceTest], left_out: Collection[TestId]) -> dict[str, list[SourceTest]]:
    citing = defaultdict(list)
    for test in tests:
        if not left_out or test.id not in left_out:
            for identifier in ids_cited_by(test):
                citing[identifier].append(test)
    return citing
