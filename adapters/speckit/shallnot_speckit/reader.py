"""Reads one feature's spec.md."""

import re
from collections.abc import Iterator, Sequence

from shallnot.api import Category, Feature, Location, Requirement, Spec, SpecFault, SpecFile, evolve
from shallnot.api.specs import either_pattern, folder_above, read_markdown, scoped

_OWN_ID = r"(?:N?FR|SC)-[A-Za-z]*[0-9][\w.-]*"
_UNFINISHED = re.compile(
    r"\[NEEDS CLARIFICATION|\[(?:specific capability|key interaction|data requirement)", re.I
)

_NAME = re.compile(r"\w(?:\w|[.-](?=\w))*+")
# `FR-001/002`, and `FR-001–005` or `FR-001 through FR-005`.
_SERIES = re.compile(r"\b(?P<prefix>[A-Z]++-[A-Z]?)(?P<first>\d{1,6}+)(?P<others>(?:/\d{1,6}+)++)")
_RANGE = re.compile(
    r"\b(?P<prefix>[A-Z]++-[A-Z]?)(?P<first>\d{1,6}+)(?: ?(?:\.\.\.?|[…–~]) ?|-| to | through )(?P=prefix)?"
    r"(?P<last>\d{1,6}+)"
)
_NUMBERED_ID = re.compile(r"(\D++)(\d{1,6}+)[a-z]?")


def read(file: SpecFile) -> Spec:
    """Numbering restarts in each feature, so its folder scopes the IDs. Success criteria need no test."""
    spec = read_markdown(evolve(file, id_pattern=either_pattern(_OWN_ID, file.id_pattern)))
    feature = Feature(name=file.place.parent.name, folder=folder_above(file))
    marked = tuple(evolve(item, optional=item.id.startswith("SC-")) for item in spec.requirements)
    spec = scoped(evolve(spec, requirements=marked), feature)
    return evolve(spec, faults=(*spec.faults, *_doubts(spec.requirements, file)))


def cited_by_task(text: str, requirements: Sequence[Requirement]) -> Iterator[Requirement]:
    names = set(_NAME.findall(text))
    for series in _SERIES.finditer(text):
        names.update(series["prefix"] + number for number in series["others"].split("/"))
    ranges = [(found["prefix"], int(found["first"]), int(found["last"])) for found in _RANGE.finditer(text)]
    for requirement in requirements:
        name = requirement.id.rpartition("/")[2]
        if name in names or (ranges and _is_in_a_range(name, ranges)):
            yield requirement


def _is_in_a_range(name: str, ranges: Sequence[tuple[str, int, int]]) -> bool:
    parts = _NUMBERED_ID.fullmatch(name)
    if parts is None:
        return False
    return any(prefix == parts[1] and first <= int(parts[2]) <= last for prefix, first, last in ranges)


def _doubts(requirements: tuple[Requirement, ...], file: SpecFile) -> Iterator[SpecFault]:
    for requirement in requirements:
        if _UNFINISHED.search(requirement.text):
            message = (
                f"{requirement.id} is not ready: it holds an open question or a blank of the template; "
                "settle it"
            )
            yield SpecFault(
                message=message, location=requirement.location, category=Category.UNREAD_REQUIREMENT
            )
    if not requirements:
        message = "this feature declares no requirement; write each as `- **FR-001**: ...`"
        yield SpecFault(
            message=message, location=Location(file=file.path), category=Category.UNREAD_REQUIREMENT
        )
