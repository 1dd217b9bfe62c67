"""The findings about the specs themselves, which need no results."""

from shallnot.judge.ledger import Ledger
from shallnot.model.findings import Category
from shallnot.model.inventory import Inventory
from shallnot.model.specs import Status


def check_specs(inventory: Inventory, ledger: Ledger) -> None:
    for fault in inventory.faults:
        ledger.add(fault.category, fault.message, fault.location)
    first_locations = {requirement.id: requirement.location for requirement in inventory.requirements}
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
