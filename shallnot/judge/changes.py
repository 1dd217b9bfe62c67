"""Compares what is promised now with what was promised earlier: the requirements and their tests."""

from collections import Counter
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from shallnot.judge import exemptions, statements
from shallnot.judge.citations import successors
from shallnot.judge.ledger import Ledger
from shallnot.judge.pairing import Pair, pair
from shallnot.judge.plans import cited_in_results, edits_code
from shallnot.judge.policy import check_policy
from shallnot.judge.sides import Sides
from shallnot.model.baseline import Baseline, Comparison, baseline_of
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, Change, Finding, Severity
from shallnot.model.inventory import Inventory
from shallnot.model.sources import Mark, TestId
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import ids_cited_by
from shallnot.model.text import listed, plural


def compare(
    comparison: Comparison,
    inventory: Inventory,
    unrun: Collection[TestId] = (),
    evidence: Evidence | None = None,
) -> list[Finding]:
    """The findings about changes, at the severities of the earlier settings.

    `unrun` has the tagged tests with no result, where results are known.
    """
    before, after = comparison.baseline, baseline_of(inventory)
    beside_code = edits_code(comparison, inventory)
    sides = Sides(
        before=before,
        after=after,
        ledger=Ledger(before.settings),
        unrun=unrun,
        beside_code=beside_code,
        cited=None if beside_code else _cited_ids(before, after, evidence),
        successors=successors(inventory.superseded, {item.id: item for item in after.requirements}),
    )
    pairs = _compare_requirements(sides)
    exemptions.check_postponed(pairs, sides)
    exemptions.check_left_planned(pairs, sides)
    statements.check_proposals(sides)
    statements.check_backgrounds(sides)
    if comparison.had_config:
        unfocused = [
            new for old, new in pairs if old and new and old.id in before.focus and new.id not in after.focus
        ]
        check_policy(comparison, inventory, unfocused, sides.ledger)
    findings = sides.ledger.findings
    for interim in comparison.interim:
        findings += _taken_back(
            before, evolve(sides, before=interim, ledger=Ledger(before.settings)), findings
        )
    return [_unless_accepted(finding, comparison) for finding in findings]


def _cited_ids(before: Baseline, after: Baseline, evidence: Evidence | None) -> set[str] | None:
    tests = (*before.tests, *after.tests)
    cited = {*ids_cited_by(test) for test in tests}
    if evidence:
        return cited | {identifier for identifier, _ in cited_in_results(evidence)}
    if not after.settings.tests or any(test.dynamic for test in tests):
        return None
    return cited


def _unless_accepted(finding: Finding, comparison: Comparison) -> Finding:
    names = finding.requirement_id, finding.category, finding.location.file
    # A reference names its requirement.
    globs = [glob.partition("~")[0] for glob in comparison.accepted]
    is_named = any(name and fnmatchcase(name, glob) for glob in globs for name in names)
    if is_named or (finding.message, finding.change) in comparison.accepted_before:
        return evolve(
            finding, severity=Severity.INFO, blocking=comparison.baseline.settings.blocks(Severity.INFO)
        )
    return finding


def change_key(finding: Finding) -> str:
    """The same for one change, whichever two trees show it."""
    return f"{finding.category} {finding.requirement_id} {finding.change and finding.change.after}"


def _taken_back(start: Baseline, since_interim: Sides, known: Sequence[Finding]) -> list[Finding]:
    """What was written since the start, and then weakened."""
    _compare_requirements(since_interim)
    old_ids = {requirement.id for requirement in start.requirements}
    known_keys = set(map(change_key, known))
    findings = []
    for finding in since_interim.ledger.findings:
        # Restoring an old requirement is a change since then too, but the one that was asked for.
        counts = finding.requirement_id not in old_ids or finding.category is Category.TEST_REMOVED
        if counts and change_key(finding) not in known_keys:
            findings.append(finding)
    return findings


def _compare_requirements(sides: Sides) -> list[Pair]:
    # A change that is planned again gives way to the requirement that it had replaced.
    proposed = {(item.feature, item.id): item for item in sides.after.proposed}
    pairs: list[Pair] = []
    for old, new in pair(sides.before.requirements, sides.after.requirements):
        if old and (proposal := proposed.get((old.feature, old.id))):
            pairs.append((old, proposal))
            continue
        if old and new:
            statements.check_text(old, new, sides)
            _check_tests(old, new, sides)
        elif old:
            statements.check_removal(old, sides)
        if new:
            exemptions.check_non_testable(old, new, sides)
        pairs.append((old, new))
    return pairs


def _check_tests(old: Requirement, new: Requirement, sides: Sides) -> None:
    if new.status is Status.NON_TESTABLE or (old.id != new.id and sides.still_cite(old)):
        return
    # A skip on a condition may hold everywhere, so gaining one counts as much as losing the test.
    for marks in ((Mark.LIVE,), (Mark.LIVE, Mark.CONDITIONAL)):
        was = [test for test in sides.tests_before[old.id] if test.mark in marks]
        now = [test for test in sides.tests_after[new.id] if test.mark in marks]
        if len(now) < len(was):
            earlier_names = [test.name for test in was]
            present_names = [test.name for test in now]
            lost = Counter(earlier_names) - Counter(present_names)
            sides.ledger.add(
                Category.TEST_REMOVED,
                f"requirement {new.ref} had {plural(len(was), 'live tagged test')} and has {len(now)}",
                new.location,
                fix=f"restore what was deleted, untagged or skipped: {listed(lost)}",
                requirement_id=new.id,
                change=Change(before=listed(earlier_names), after=listed(present_names)),
                sure=any(test.file not in sides.before.scanned_files for test in was),
            )
            return
