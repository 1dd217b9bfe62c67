"""What a tag's text means, given the requirements that are known."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property

from attrs import frozen

from shallnot.model.findings import Category
from shallnot.model.inventory import Inventory
from shallnot.model.results import Case
from shallnot.model.sources import SourceTest
from shallnot.model.specs import Requirement, Superseded
from shallnot.model.tags import is_slip_for, parse_reference, split_tag, tag_texts
from shallnot.model.text import shorten

# A suggestion compares with this many IDs on either side, so that many orphans stay cheap.
_NEIGHBOURS = 10


@frozen(kw_only=True)
class Citation:
    """One reference in a tag. Without a defect, it binds to its requirement."""

    #: `ID~REVISION`, or the text as written where that cannot be read.
    ref: str
    id: str = ""
    requirement: Requirement | None = None
    defect: Category | None = None


def tag_texts_of(case: Case) -> list[str]:
    texts = [value for name, value in case.properties if name == "verifies"]
    if "[" in case.name:
        texts += tag_texts(case.name)
    if "[" in case.classname:
        texts += tag_texts(case.classname)
    return texts


def successors(superseded: Iterable[Superseded], known: Mapping[str, Requirement]) -> dict[str, str]:
    """By each superseded ID, the reference of its successor or, if no spec declares that, its name."""
    names = {}
    for item in superseded:
        scope = item.id.rpartition("/")[0]
        successor = known.get(f"{scope}/{item.successor}") or known.get(item.successor)
        names[item.id] = successor.ref if successor else item.successor
    return names


class Citations(dict[str, tuple[Citation, ...]]):
    """The citations in each tag's text, resolved when first asked for."""

    def __init__(self, inventory: Inventory) -> None:
        self._known = {requirement.id: requirement for requirement in inventory.requirements}
        self._successors = successors(inventory.superseded, self._known)
        self._id_pattern = inventory.settings.id_pattern

    def __missing__(self, text: str) -> tuple[Citation, ...]:
        self[text] = _distinct(map(self._resolve, split_tag(text)))
        return self[text]

    def of_case(self, case: Case) -> tuple[Citation, ...]:
        texts = tag_texts_of(case)
        if not texts:
            return ()
        if len(texts) == 1:
            return self[texts[0]]
        return _distinct(*self[text] for text in texts)

    def of_test(self, test: SourceTest) -> tuple[Citation, ...]:
        return _distinct(*self[tag.text] for tag in test.tags)

    def explain(self, citation: Citation) -> tuple[str, str]:
        """Gives the problem with a defective citation, and its fix."""
        ref = shorten(citation.ref, 200)
        requirement = citation.requirement
        if requirement and citation.defect is Category.REVISION_MISMATCH:
            fix = f"check the test against the current statement, then cite {requirement.ref}"
            return f"tag cites {ref}, but the spec has {requirement.ref}", fix
        if citation.defect is Category.ORPHAN_TAG and (successor := self._successors.get(citation.id)):
            fix = f"make the test verify {successor} and cite that, or delete the test"
            return f"tag cites {ref}, which is superseded by {successor}", fix
        if citation.defect is Category.ORPHAN_TAG:
            fix = self._suggestion(citation.id) or "`shallnot list` prints the references"
            return f"tag cites {ref}, which no known spec declares", fix
        if requirement:
            return f"tag cites {ref} without a valid revision", f"write {requirement.ref}"
        if citation.id:
            return f"tag cites {ref}, whose ID does not match `id_pattern`", self._suggestion(citation.id)
        if ref.startswith("["):
            fix = "write it as [verifies ID~REVISION], with `verifies` in lower case"
            return f"tag {ref} cannot be read", fix
        return f"tag cites {ref!r}, which is no reference", "write ID~REVISION, with commas between several"

    def _resolve(self, text: str) -> Citation:
        parsed = parse_reference(text)
        if parsed is None:
            meant = self._known.get(text.partition("~")[0])
            if meant and text.count("~") < 2:
                return Citation(ref=text, id=meant.id, requirement=meant, defect=Category.MALFORMED_TAG)
            return Citation(ref=text, defect=Category.MALFORMED_TAG)
        identifier, revision = parsed
        requirement = self._known.get(identifier)
        if requirement and requirement.revision == revision:
            defect = None
        elif requirement:
            defect = Category.REVISION_MISMATCH
        elif "/" in identifier or re.fullmatch(self._id_pattern, identifier):
            defect = Category.ORPHAN_TAG
        else:
            defect = Category.MALFORMED_TAG
        return Citation(ref=f"{identifier}~{revision}", id=identifier, requirement=requirement, defect=defect)

    def _suggestion(self, identifier: str) -> str:
        candidates = self._by_last_part.get(_last_part(identifier), [])[:_NEIGHBOURS]
        position = bisect(self._sorted_ids, identifier)
        candidates += self._sorted_ids[max(position - _NEIGHBOURS, 0) : position + _NEIGHBOURS]
        slips = {candidate for candidate in candidates if is_slip_for(identifier, candidate)}
        if len(slips) != 1:
            return ""
        return f"did you mean {self._known[slips.pop()].ref}?"

    @cached_property
    def _sorted_ids(self) -> list[str]:
        return sorted(self._known)

    @cached_property
    def _by_last_part(self) -> dict[str, list[str]]:
        """Finds the ID for one cited without its scope, or in another case."""
        ids = defaultdict(list)
        for identifier in self._sorted_ids:
            ids[_last_part(identifier)].append(identifier)
        return ids


def _last_part(identifier: str) -> str:
    return identifier.rpartition("/")[2].upper()


def _distinct(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    return tuple({citation.ref: citation for citation in citations}.values())
