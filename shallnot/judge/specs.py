"""The findings about the specs themselves, which need no results."""

from collections import defaultdict

from shallnot.judge.ledger import Ledger
from shallnot.model.base import Location
from shallnot.model.findings import Category
from shallnot.model.inventory import Inventory
from shallnot.model.specs import Status
from shallnot.model.text import listed


def check_specs(inventory: Inventory, ledger: Ledger) -> None:
    for fault in inventory.faults:
        ledger.add(fault.category, fault.message, fault.location)
    first = (*reversed(inventory.declared), *inventory.proposed, *inventory.requirements)
    first_locations = {requirement.id: requirement.location for requirement in first}
    for duplicate in inventory.duplicates:
        ledger.add(
            Category.DUPLICATE_ID,
            f"{duplicate.id} is already declared at {first_locations[duplicate.id]}",
            duplicate.location,
            fix="give this one another ID",
            requirement_id=duplicate.id,
        )
    for requirement in inventory.requirements:
        if requirement.status is Status.NON_TESTABLE and not requirement.justification:
            ledger.add(
                Category.UNJUSTIFIED_NON_TESTABLE,
                f"requirement {requirement.ref} is non-testable with no justification",
                requirement.location,
                fix="say how it is checked instead",
                requirement_id=requirement.id,
            )
    for requirement in inventory.declared:
        if requirement.status is Status.PLANNED and not requirement.justification:
            ledger.add(
                Category.MALFORMED_REQUIREMENT,
                f"requirement {requirement.ref} is marked as planned with no reason",
                requirement.location,
                fix="say when or why it comes later",
                requirement_id=requirement.id,
            )
    _check_overlaps(inventory, ledger)


def _check_overlaps(inventory: Inventory, ledger: Ledger) -> None:
    changes = {feature.folder: feature for feature in inventory.features if feature.is_change}
    if not changes:
        return
    # By the ID of each requirement, the names of the changes that alter it.
    altered_by: dict[str, set[str]] = defaultdict(set)
    locations: dict[str, Location] = {}
    for change in changes.values():
        for identifier in change.removes:
            altered_by[identifier].add(change.name)
    for requirement in inventory.declared:
        identifier = requirement.former_id or requirement.id
        locations.setdefault(identifier, requirement.location)
        if requirement.feature in changes:
            altered_by[identifier].add(changes[requirement.feature].name)
    for identifier, names in altered_by.items():
        if len(names) > 1:
            ledger.add(
                Category.OVERLAPPING_CHANGES,
                f"{len(names)} open changes alter {identifier}: {listed(sorted(names))}",
                locations[identifier],
                fix="the one that is archived last will overwrite the others, so give it their text too",
                requirement_id=identifier,
            )
