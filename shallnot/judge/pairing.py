"""Finds what became of each earlier requirement, whatever its ID is now."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from shallnot.model.specs import Requirement
from shallnot.model.wording import says_the_same, wording_of

type Pair = tuple[Requirement | None, Requirement | None]
type _ById = Mapping[str, Requirement]


def pair(before: Sequence[Requirement], after: Sequence[Requirement]) -> Iterator[Pair]:
    """Each earlier requirement with what became of it, and then the new ones."""
    earlier = {requirement.id: requirement for requirement in before}
    present = {requirement.id: requirement for requirement in after}
    successors = {}
    for new in after:
        if new.former_id in earlier and new.former_id not in present and new.id not in earlier:
            successors[new.former_id] = new
    for find in (_moved, _renamed_and_revised):
        taken = {new.id for new in successors.values()}
        earlier = {key: old for key, old in earlier.items() if key not in successors}
        present = {key: new for key, new in present.items() if key not in taken}
        successors.update(find(earlier, present))
    for new in successors.values():
        present.pop(new.id, None)
    for old in before:
        yield old, successors.get(old.id) or present.pop(old.id, None)
    for new in present.values():
        yield None, new


def _moved(before: _ById, after: _ById) -> dict[str, Requirement]:
    """By its earlier ID, each requirement whose text now stands under another."""
    left = {old.id: wording_of(old) for old in _displaced(before, after)}
    if not left:
        return {}
    arrived = defaultdict(list)
    for new in _displaced(after, before):
        arrived[wording_of(new)].append(new)
    known_wordings = set(left.values())
    successors = {}
    for identifier, words in left.items():
        old, namesake = before[identifier], after.get(identifier)
        is_revised = (
            namesake and namesake.revision > old.revision and wording_of(namesake) not in known_wordings
        )
        candidates = arrived[words]
        if candidates and not is_revised:
            in_its_file = [new for new in candidates if new.location.file == old.location.file]
            successors[identifier] = (in_its_file or candidates)[0]
            candidates.remove(successors[identifier])
    return successors


def _displaced(side: _ById, other: _ById) -> list[Requirement]:
    return [item for item in side.values() if item.id not in other or not says_the_same(item, other[item.id])]


def _renamed_and_revised(before: _ById, after: _ById) -> dict[str, Requirement]:
    """Archiving takes away the record of a rename, but a new name with a later revision shows one."""
    gone = _named_by_file(before, after)
    successors = {}
    for file, arrived in _named_by_file(after, before).items():
        revised = [new for new in arrived if new.revision > 1]
        if len(gone[file]) == len(revised) == 1 and revised[0].revision > gone[file][0].revision:
            successors[gone[file][0].id] = revised[0]
    return successors


def _named_by_file(side: _ById, other: _ById) -> dict[str, list[Requirement]]:
    by_file = defaultdict(list)
    for item in side.values():
        if item.title_is_name and item.id not in other:
            by_file[item.location.file].append(item)
    return by_file
