"""Runs every check, and sums the findings up in a report."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import filterfalse

from attrs import evolve

from shallnot.judge import plans, run, tags
from shallnot.judge.binding import Binding
from shallnot.judge.coverage import cover
from shallnot.judge.ledger import Ledger
from shallnot.judge.specs import check_specs
from shallnot.model.base import Location
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, DebtEntry, Finding, Severity
from shallnot.model.inventory import Inventory
from shallnot.model.report import Coverage, Report, RequirementRow, Summary
from shallnot.model.settings import Settings
lazy from shallnot.judge.changes import compare
lazy from shallnot.judge.news import with_news
lazy from shallnot.judge.proofs import check_proofs
lazy from shallnot.model.baseline import Comparison


def judge(
    inventory: Inventory,
    evidence: Evidence | None,
    comparison: Comparison | None = None,
    demands: Inventory | None = None,
) -> Report:
    """Gives the verdict, with everything behind it. With no evidence, only specs and changes are judged.

    The tests are held to `demands`, if that is given: the same tree as `inventory`, under stricter settings.
    """
    if demands is None or demands is inventory:
        inventory = demands = plans.settled(inventory, evidence, comparison)
    else:
        inventory = plans.settled(inventory, evidence, comparison)
        demands = plans.settled(demands, evidence, comparison)
    only = evidence.only if evidence else None
    if only is not None:
        demands = evolve(demands, focus=only)
    settings = demands.settings
    ledger = Ledger(settings, plans.debt_in_force(demands, comparison))
    check_specs(demands, ledger)
    planned = plans.check_planned(demands, ledger)
    rows: tuple[RequirementRow, ...] = ()
    paid: frozenset[DebtEntry] = frozenset()
    if evidence is None:
        binding = Binding(evolve(demands, sources=()), Evidence())
    else:
        binding = Binding(demands, evidence)
        rows = _check_tests(demands, evidence, binding, ledger)
        if only is None:
            paid = _check_debt(demands, ledger)
    findings = _about(only, ledger.findings)
    if settings.blocks(settings.severity_of(Category.UNTAGGED_TEST)):
        findings += run.untagged_findings(settings, binding)
    enforced = _is_enforced(findings, settings)
    if comparison:
        changes = compare(comparison, inventory, binding, evidence)
        # By the earlier config, so that a change cannot excuse itself.
        enforced |= _is_enforced(changes, comparison.baseline.settings)
        findings += changes
        rows = tuple(with_news(rows, comparison.baseline))

    def hidden() -> Iterator[Finding]:
        yield from filter(_is_folded, findings)
        if _folds_untagged(settings):
            yield from run.untagged_findings(settings, binding)

    summary = evolve(_summary(rows, findings, binding, settings), planned=planned, debt_paid=len(paid))
    report = Report(
        inventory=demands,
        results_files=tuple(binding.untagged),
        summary=summary,
        rows=rows,
        shown=tuple(sorted(filterfalse(_is_folded, findings), key=Finding.sort_key)),
        hidden=hidden,
        advisory=not enforced and (settings.advisory or summary.blocking > 0),
        exit_code=int(enforced),
        paid=paid,
        is_partial=only is not None,
    )
    if comparison:
        return evolve(report, since=comparison.name, not_compared=comparison.baseline.not_compared)
    return report


def _about(identifiers: Collection[str] | None, findings: list[Finding]) -> list[Finding]:
    """What a run of only some requirements' tests can speak of."""
    if identifiers is None:
        return findings
    return [
        finding
        for finding in findings
        if not finding.requirement_id
        or finding.requirement_id in identifiers
        or finding.category is Category.FAILING_TEST
    ]


def _check_tests(
    inventory: Inventory, evidence: Evidence, binding: Binding, ledger: Ledger
) -> tuple[RequirementRow, ...]:
    rows = cover(inventory, binding, ledger)
    tags.check_defects(binding, ledger)
    tags.check_against_results(inventory, binding, ledger)
    tags.check_hollow(binding, ledger)
    tags.check_unread(inventory, ledger)
    run.check_failures(inventory, evidence, binding, ledger)
    run.check_completeness(inventory, evidence, binding, ledger)
    if not evidence.proofs:
        return rows
    check_proofs(evidence.proofs, inventory.requirements, ledger)
    proofs = {proof.requirement_id: proof for proof in evidence.proofs}
    return tuple(evolve(row, proof=proofs.get(row.requirement.id)) for row in rows)


def _check_debt(inventory: Inventory, ledger: Ledger) -> frozenset[DebtEntry]:
    """Raises each entry that stands for nothing any more, and gives them."""
    out_of_focus = {requirement.id for requirement in inventory.requirements} - inventory.focus
    unused = set(inventory.debt) - ledger.debt_entries
    if unused:
        unused -= plans.debt_without_tasks(inventory)
    paid = frozenset(entry for entry in unused if entry.requirement not in out_of_focus)
    for entry in paid:
        subject = f"{entry.requirement} {entry.test}".strip()
        ledger.add(
            Category.DEBT_PAID,
            f"the {entry.category} entry for {subject} no longer applies",
            Location(file=inventory.debt_file),
            fix="`shallnot adopt` drops it",
            requirement_id=entry.requirement,
        )
    return paid


def _is_enforced(findings: Sequence[Finding], settings: Settings) -> bool:
    return not settings.advisory and any(finding.blocking for finding in findings)


def _is_folded(finding: Finding) -> bool:
    if finding.category is Category.PLANNED_REQUIREMENT:
        return finding.severity is Severity.INFO and not finding.blocking
    return finding.known_debt


def _folds_untagged(settings: Settings) -> bool:
    severity = settings.severity_of(Category.UNTAGGED_TEST)
    return severity is not Severity.OFF and not settings.blocks(severity)


def _summary(
    rows: Sequence[RequirementRow],
    findings: Sequence[Finding],
    binding: Binding,
    settings: Settings,
) -> Summary:
    coverage = Counter(row.coverage for row in rows if row.in_focus)
    severities = Counter(finding.severity for finding in findings)
    untagged = sum(map(len, binding.untagged.values()))
    folded = 0
    if _folds_untagged(settings):
        folded = untagged
        severities[settings.severity_of(Category.UNTAGGED_TEST)] += folded
    levels = Severity.ERROR, Severity.WARNING, Severity.INFO
    return Summary(
        known=len(rows),
        in_focus=coverage.total(),
        coverage={state.value: coverage[state] for state in Coverage},
        tests=binding.total,
        bound=binding.bound,
        untagged=untagged,
        findings={level.value: severities[level] for level in levels},
        blocking=sum(finding.blocking for finding in findings),
        folded_untagged=folded,
        debt_findings=dict(Counter(finding.severity.value for finding in findings if finding.known_debt)),
        debt_left=sum(finding.known_debt for finding in findings),
        folded_planned=sum(_is_folded(finding) and not finding.known_debt for finding in findings),
    )
