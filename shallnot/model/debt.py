"""How a debt entry knows its requirement: by the text, whatever number that has now."""

from collections import defaultdict
from collections.abc import Sequence
lazy import hashlib

from attrs import evolve

from shallnot.model.findings import DebtEntry
from shallnot.model.specs import Requirement
from shallnot.model.wording import wording_of

#: The ID and the digest that an entry holds.
type _Key = tuple[str, str]


def digest_of(requirement: Requirement) -> str:
    return _digest(f"{requirement.revision} {wording_of(requirement)}")


def follow(
    entries: Sequence[DebtEntry], requirements: Sequence[Requirement], version: int
) -> list[DebtEntry]:
    """The entries as they would be written today, in their order. One whose text is gone stays as it is."""
    by_id = defaultdict(list)
    for requirement in requirements:
        by_id[requirement.id].append(requirement)
    found: dict[_Key, _Key] = {}
    lost = []
    for key in dict.fromkeys((entry.requirement, entry.digest) for entry in entries if entry.requirement):
        if own := _match(key, by_id.get(key[0], ()), version):
            found[key] = own
        else:
            lost.append(key)
    if lost:
        taken = {identifier for identifier, _ in found.values()}
        free = _Free([item for item in requirements if item.id not in taken], version)
        for key in lost:
            if moved := free.take(key, in_any_scope=key[0] not in by_id):
                found[key] = moved

    followed = []
    for entry in entries:
        key = entry.requirement, entry.digest
        identifier, digest = found.get(key, key)
        if (identifier, digest) == key:
            followed.append(entry)
        else:
            followed.append(evolve(entry, requirement=identifier, digest=digest))
    return followed


class _Free:
    """The requirements that no entry stands for."""

    def __init__(self, requirements: Sequence[Requirement], version: int) -> None:
        self._version = version
        self._by_scope: dict[str, list[Requirement]] = defaultdict(list)
        self._by_digest: dict[str, list[Requirement]] = defaultdict(list)
        self._taken: set[str] = set()
        for requirement in requirements:
            self._by_scope[_scope(requirement.id)].append(requirement)
            if version > 1:
                self._by_digest[digest_of(requirement)].append(requirement)

    def take(self, key: _Key, *, in_any_scope: bool) -> _Key | None:
        identifier, digest = key
        scope = _scope(identifier)
        if self._version == 1:
            candidates = self._by_scope[scope]
        else:
            candidates = [item for item in self._by_digest[digest] if _scope(item.id) == scope]
            if in_any_scope:
                candidates += self._by_digest[digest]
        moved = _match(key, [item for item in candidates if item.id not in self._taken], self._version)
        if moved:
            self._taken.add(moved[0])
        return moved


def _match(key: _Key, candidates: Sequence[Requirement], version: int) -> _Key | None:
    identifier, digest = key
    for candidate in candidates:
        if version > 1:
            if digest_of(candidate) == digest:
                return candidate.id, digest
        # In version 1 of the file, a digest is of the ID and of the text to the letter.
        elif _digest(f"{identifier}~{candidate.revision} {candidate.text}") == digest:
            return candidate.id, digest_of(candidate)
    return None


def _scope(identifier: str) -> str:
    return identifier.rpartition("/")[0]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
