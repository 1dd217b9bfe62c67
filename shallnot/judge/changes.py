"""Compares what is promised now with what was promised earlier: the requirements and their tests."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from shallnot.judge import earlier_tests, exemptions, statements
from shallnot.judge.binding import Binding
from shallnot.judge.citations import successors
from shallnot.judge.ledger import Ledger
from shallnot.judge.pairing import Pair, pair
from shallnot.judge.plans import cited_in_results, edits_code
from shallnot.judge.policy import check_policy
from shallnot.judge.sides import Sides
from shallnot.model.baseline import Baseline, Comparison, baseline_of
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, Finding, Severity
from shallnot.model.inventory import Inventory
from shallnot.model.replay import Replay
from shallnot.model.tags import bare_id, ids_cited_by


def compare(
    comparison: Comparison,
    inventory: Inventory,
    binding: Binding | None = None,
    evidence: Evidence | None = None,
) -> list[Finding]:
    """The findings about changes, at the severities of the earlier settings."""
    before, after = comparison.baseline, baseline_of(inventory)
    beside_code = edits_code(comparison, inventory)
    sides = Sides(
        before=before,
        after=after,
        ledger=Ledger(before.settings),
        unrun=binding.unrun_tests() if binding else (),
        ran_on_a_condition=binding.conditional_tests_that_ran() if binding else (),
        replay=(evidence and evidence.replay) or Replay(),
        beside_code=beside_code,
        cited=None if beside_code else _cited_ids(before, after, evidence),
        successors=successors(inventory.superseded, {item.id: item for item in after.requirements}),
    )
    pairs = _compare_requirements(sides)
    earlier_tests.check_replay(pairs, sides)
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
        since_interim = evolve(sides, before=interim, ledger=Ledger(before.settings), replay=Replay())
        findings += _taken_back(sides, since_interim, findings)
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
    subject = subject_of(finding.category, finding.requirement_id, finding.message)
    if is_named or (subject, finding.change) in comparison.accepted_before:
        return evolve(
            finding, severity=Severity.INFO, blocking=comparison.baseline.settings.blocks(Severity.INFO)
        )
    return finding


def subject_of(category: str, requirement_id: str, message: str) -> str:
    """With its two sides, this tells one change from another in any run. A quoted failure may differ."""
    if category in (Category.EARLIER_TEST_FAILS, Category.BEHAVIOUR_CHANGED, Category.REVISION_BUMPED):
        return f"{category} {requirement_id}"
    return message


def change_key(finding: Finding) -> str:
    """The same for one change, whichever two trees show it."""
    after = finding.change and finding.change.after
    return f"{finding.category} {finding.requirement_id} {finding.test and finding.test.name} {after}"


def _taken_back(since_start: Sides, since_interim: Sides, known: Sequence[Finding]) -> list[Finding]:
    """What was written since the start, and then weakened."""
    _compare_requirements(since_interim)
    old_ids = {requirement.id for requirement in since_start.before.requirements}
    old_tests = set(map(bare_id, since_start.before.tests))
    known_keys = set(map(change_key, known))
    findings = []
    for finding in since_interim.ledger.findings:
        # Restoring an old requirement is a change since then too, but the one that was asked for.
        counts = finding.requirement_id not in old_ids
        if finding.category is Category.TEST_REMOVED:
            # What became of the older tests is known from the start.
            counts |= not old_tests.issuperset(
                map(bare_id, since_interim.tests_before[finding.requirement_id])
            )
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
            earlier_tests.check_count(old, new, sides)
        elif old:
            statements.check_removal(old, sides)
        if new:
            exemptions.check_non_testable(old, new, sides)
        pairs.append((old, new))
    return pairs
