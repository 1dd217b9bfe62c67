"""The requirements that a user names on the command line."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from shallnot.model.base import NoVerdictError
from shallnot.model.inventory import Inventory
from shallnot.model.specs import Requirement
from shallnot.model.tags import is_slip_for
from shallnot.model.text import listed


def requirements_named(names: Iterable[str], inventory: Inventory) -> list[Requirement]:
    """Each name is a reference, an ID or a glob. The folder before an ID may be left out if that is clear."""
    return list(dict.fromkeys(*_named(name, inventory) for name in names))


def _named(name: str, inventory: Inventory) -> list[Requirement]:
    pattern = name.partition("~")[0]
    requirements = inventory.requirements
    if found := [each for each in requirements if each.id == pattern or fnmatchcase(each.id, pattern)]:
        return found
    found = [each for each in requirements if each.id.endswith(f"/{pattern}")]
    if len(found) > 1:
        raise NoVerdictError(f"{name} may be any of {listed(each.id for each in found)}; name one")
    if not found:
        slips = [each.id for each in requirements if is_slip_for(pattern, each.id)]
        hint = f"; did you mean {slips[0]}?" if len(slips) == 1 else "; `shallnot list` prints them"
        raise NoVerdictError(f"no spec declares {name}{hint}")
    return found
