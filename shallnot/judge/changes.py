"""Compares what is promised now with what was promised earlier: the requirements and their tests."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from attrs import evolve

from shallnot.judge.ledger import Ledger
from shallnot.judge.policy import check_policy
from shallnot.model.baseline import Baseline, Comparison, baseline_of
from shallnot.model.findings import Category, Change, Finding, Severity
from shallnot.model.inventory import Inventory
from shallnot.model.sources import Mark, SourceTest, TestId
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import ids_cited_by
from shallnot.model.text import listed, plural

type _Pair = tuple[Requirement | None, Requirement | None]


def compare(comparison: Comparison, inventory: Inventory, unrun: Collection[TestId] = ()) -> list[Finding]:
    """The findings about changes, at the severities of the earlier settings.

    `unrun` has the tagged tests with no result, where results are known.
    """
    before, after = comparison.baseline, baseline_of(inventory)
    ledger = Ledger(before.settings)
    pairs = _compare_requirements(before, after, unrun, ledger)
    if comparison.had_config:
        unfocused = [
            new for old, new in pairs if old and new and old.id in before.focus and new.id not in after.focus
        ]
        check_policy(comparison, inventory, unfocused, ledger)
    findings = ledger.findings
    for interim in comparison.interim:
        findings += _taken_back(before, interim, after, unrun, findings)
    return [_unless_accepted(finding, comparison) for finding in findings]


def _unless_accepted(finding: Finding, comparison: Comparison) -> Finding:
    if comparison.accepted or (finding.message, finding.change) in comparison.accepted_before:
        return evolve(
            finding, severity=Severity.INFO, blocking=comparison.baseline.settings.blocks(Severity.INFO)
        )
    return finding


def change_key(finding: Finding) -> str:
    """The same for one change, whichever two trees show it."""
    return f"{finding.category} {finding.requirement_id} {finding.change and finding.change.after}"


def _taken_back(
    start: Baseline, interim: Baseline, after: Baseline, unrun: Collection[TestId], known: Sequence[Finding]
) -> list[Finding]:
    """What was written since the start, and then weakened."""
    ledger = Ledger(start.settings)
    _compare_requirements(interim, after, unrun, ledger)
    old_ids = {requirement.id for requirement in start.requirements}
    known_keys = set(map(change_key, known))
    findings = []
    for finding in ledger.findings:
        # Restoring an old requirement is a change since then too, but the one that was asked for.
        counts = finding.requirement_id not in old_ids or finding.category is Category.TEST_REMOVED
        if counts and change_key(finding) not in known_keys:
            findings.append(finding)
    return findings


def _compare_requirements(
    before: Baseline, after: Baseline, unrun: Collection[TestId], ledger: Ledger
) -> list[_Pair]:
    tests = _Tests(before, after, unrun)
    pairs = list(_pair(before.requirements, after.requirements))
    for old, new in pairs:
        if old and new:
            _check_text(old, new, tests, ledger)
            _check_tests(old, new, tests, ledger)
        elif old:
            change = Change(before=_shown(old), after="")
            _raise(Category.REQUIREMENT_REMOVED, old, "is gone", "restore it", change, ledger)
        if new:
            _check_exemption(old, new, ledger)
    return pairs


class _Tests:
    """The tests on both sides that count, by the ID that they cite."""

    def __init__(self, before: Baseline, after: Baseline, unrun: Collection[TestId]) -> None:
        # A rename or a move is no removal, unless the test then cannot fail or is out of the runner's sight.
        # Where that happens to a test that kept its name, `hollow_test` and the coverage say so.
        void = after.hollow.union(unrun)
        if void:
            void -= {test.id for test in before.tests} - before.hollow
        self.before = _by_cited_id(before.tests, before.hollow)
        self.after = _by_cited_id(after.tests, void)
        self.scanned_files = before.scanned_files

    def still_cite(self, old: Requirement) -> bool:
        """Whether a test of a shifted item still cites the position that the item left."""
        earlier = {test.id for test in self.before[old.id]}
        return any(test.id in earlier for test in self.after[old.id])


def _by_cited_id(tests: Iterable[SourceTest], left_out: Collection[TestId]) -> dict[str, list[SourceTest]]:
    citing = defaultdict(list)
    for test in tests:
        if not left_out or test.id not in left_out:
            for identifier in ids_cited_by(test):
                citing[identifier].append(test)
    return citing


def _pair(before: Sequence[Requirement], after: Sequence[Requirement]) -> Iterator[_Pair]:
    """Each earlier requirement with what became of it, and then the new ones."""
    earlier = {requirement.id: requirement for requirement in before}
    unpaired = {requirement.id: requirement for requirement in after}
    successors = _shifted(earlier, unpaired)
    for new in after:
        is_renamed = new.former_id in earlier and new.former_id not in unpaired and new.id not in earlier
        if is_renamed:
            successors[new.former_id] = new
    for new in successors.values():
        del unpaired[new.id]
    for old in before:
        yield old, successors.get(old.id) or unpaired.pop(old.id, None)
    for new in unpaired.values():
        yield None, new


def _shifted(before: Mapping[str, Requirement], after: Mapping[str, Requirement]) -> dict[str, Requirement]:
    """Where positions are the IDs: by its earlier ID, each item whose text now stands at another position."""
    by_text = defaultdict(list)
    for new in reversed(_displaced(after, before)):
        by_text[new.location.file, new.text].append(new)
    successors = {}
    for old in _displaced(before, after):
        if same_text := by_text[old.location.file, old.text]:
            successors[old.id] = same_text.pop()
    return successors


def _displaced(side: Mapping[str, Requirement], other: Mapping[str, Requirement]) -> list[Requirement]:
    positional = (item for item in side.values() if item.positional)
    return [item for item in positional if item.id not in other or other[item.id].text != item.text]


def _check_text(old: Requirement, new: Requirement, tests: _Tests, ledger: Ledger) -> None:
    def add(category: Category, state: str, fix: str) -> None:
        _raise(category, new, state, fix, Change(before=_shown(old), after=_shown(new)), ledger)

    if old.id != new.id and new.positional:
        earlier = {test.id for test in tests.before[old.id]}
        if not earlier or len(tests.after[new.id]) < len(earlier) or tests.still_cite(old):
            fix = f"write {new.ref} in the tags of its tests"
            add(Category.STATEMENT_CHANGED, f"moved here from {old.ref}", fix)
    elif new.revision < old.revision:
        add(Category.STATEMENT_CHANGED, f"went down from revision {old.revision}", "restore it")
    elif new.revision > old.revision:
        fix = "check that its tests verify the new text"
        add(Category.REVISION_BUMPED, f"was revision {old.revision}", fix)
    elif not _says_the_same(old, new):
        fix = f"restore it, or make it {new.id}~{new.revision + 1}"
        add(Category.STATEMENT_CHANGED, "has other text under the same revision", fix)


def _says_the_same(old: Requirement, new: Requirement) -> bool:
    if old.id != new.id:
        # A rename that the spec itself declares changes the title by its nature.
        new = evolve(new, title=old.title)
    return old.text == new.text


def _check_exemption(old: Requirement | None, new: Requirement, ledger: Ledger) -> None:
    if new.status is not Status.NON_TESTABLE or (old and old.status is Status.NON_TESTABLE):
        return
    change = Change(before=_shown(old), after=f"{_shown(new)} Non-testable: {new.justification}")
    _raise(Category.REQUIREMENT_EXEMPTED, new, "is newly non-testable", "test it instead", change, ledger)


def _check_tests(old: Requirement, new: Requirement, tests: _Tests, ledger: Ledger) -> None:
    if new.status is Status.NON_TESTABLE or (old.id != new.id and tests.still_cite(old)):
        return
    # A skip on a condition may hold everywhere, so gaining one counts as much as losing the test.
    for marks in ((Mark.LIVE,), (Mark.LIVE, Mark.CONDITIONAL)):
        was = [test for test in tests.before[old.id] if test.mark in marks]
        now = [test for test in tests.after[new.id] if test.mark in marks]
        if len(now) < len(was):
            earlier_names = [test.name for test in was]
            present_names = [test.name for test in now]
            lost = Counter(earlier_names) - Counter(present_names)
            ledger.add(
                Category.TEST_REMOVED,
                f"requirement {new.ref} had {plural(len(was), 'live tagged test')} and has {len(now)}",
                new.location,
                fix=f"restore what was deleted, untagged or skipped: {listed(lost)}",
                requirement_id=new.id,
                change=Change(before=listed(earlier_names), after=listed(present_names)),
                sure=any(test.file not in tests.scanned_files for test in was),
            )
            return


def _raise(
    category: Category, requirement: Requirement, state: str, fix: str, change: Change, ledger: Ledger
) -> None:
    problem = f"requirement {requirement.ref} {state}"
    ledger.add(category, problem, requirement.location, fix=fix, requirement_id=requirement.id, change=change)


def _shown(requirement: Requirement | None) -> str:
    if requirement is None:
        return ""
    return f"{requirement.ref}: {requirement.text}"
