"""What is planned, once the results and the edits are known too, and the findings that say so."""

from collections.abc import Collection, Iterable

from attrs import evolve

from shallnot.judge.citations import tag_texts_of
from shallnot.judge.ledger import Ledger, debt_entry
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category, DebtEntry
from shallnot.model.inventory import Inventory
from shallnot.model.planning import Reference, settle
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import references_in
lazy from shallnot.model.baseline import Baseline, Comparison


def cited_in_results(evidence: Evidence) -> set[Reference]:
    texts = {*tag_texts_of(case) for results in evidence.results for case in results.cases}
    return {*references_in(text) for text in texts}


def settled(inventory: Inventory, evidence: Evidence | None, comparison: Comparison | None) -> Inventory:
    """A tag that only a result holds makes a requirement due too, and edits may have started a feature."""
    may_change = any(planned_in(inventory)) or any(feature.removes for feature in inventory.features)
    if not may_change:
        return inventory
    begun = []
    if (
        comparison
        and comparison.edits_start_features
        and comparison.edits
        and edits_code(comparison, inventory)
    ):
        edited = comparison.edits.paths
        begun = [feature.folder for feature in inventory.features if any(map(feature.holds, edited))]
    in_results: Collection[Reference] = ()
    if evidence:
        in_results = cited_in_results(evidence)
    return settle(inventory, in_results, begun)


def edits_code(comparison: Comparison, inventory: Inventory) -> bool:
    if comparison.edits is None:
        return True
    baseline = comparison.baseline
    features = (*baseline.features, *inventory.features)
    others = comparison.edits.code.difference(baseline.spec_files, inventory.spec_files)
    return any(not any(feature.holds(path) for feature in features) for path in others)


def planned_in(side: Inventory | Baseline) -> Iterable[Requirement]:
    yield from (requirement for requirement in side.requirements if requirement.status is Status.PLANNED)
    yield from side.proposed


def check_planned(inventory: Inventory, ledger: Ledger) -> int:
    """Raises each planned requirement in focus, and gives their number."""
    planned = [requirement for requirement in planned_in(inventory) if requirement.id in inventory.focus]
    for requirement in planned:
        ledger.add(
            Category.PLANNED_REQUIREMENT,
            f"requirement {requirement.ref} is planned and not built: {requirement.justification}",
            requirement.location,
            requirement_id=requirement.id,
        )
    return len(planned)


def debt_in_force(inventory: Inventory, comparison: Comparison | None) -> Iterable[DebtEntry]:
    """An entry for a requirement that was only planned stands for no old gap, so it excuses nothing."""
    if comparison is None:
        return inventory.debt
    baseline = comparison.baseline
    planned = {item.id for item in baseline.requirements if item.status is Status.PLANNED}
    void = {entry for entry in baseline.debt if entry.requirement in planned and not entry.until_tasks}
    return set(inventory.debt) - void


def debt_without_tasks(inventory: Inventory) -> set[DebtEntry]:
    """The entries for the features with no task list and no test, which may describe what is long built.

    Without them, the first tag on such a feature would make all the rest of it block.
    """
    folders = {
        feature.folder
        for feature in inventory.features
        if not (feature.tasks or feature.started or feature.is_change)
    }
    return {
        evolve(debt_entry(Category.UNCOVERED_REQUIREMENT, requirement), until_tasks=True)
        for requirement in inventory.declared
        if requirement.feature in folders
        and requirement.status is Status.ACTIVE
        and requirement.id in inventory.focus
    }
