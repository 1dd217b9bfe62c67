"""Reads one feature's spec.md."""

import re
from collections.abc import Iterator

from shallnot.api import Category, Location, Requirement, Spec, SpecFault, SpecFile, evolve
from shallnot.api.specs import either_pattern, read_markdown, scope_name

_OWN_ID = r"(?:N?FR|SC)-[A-Za-z]*[0-9][\w.-]*"
_UNFINISHED = re.compile(
    r"\[NEEDS CLARIFICATION|\[(?:specific capability|key interaction|data requirement)", re.I
)


def read(file: SpecFile) -> Spec:
    """Numbering restarts in each feature, so its folder scopes the IDs. Success criteria need no test."""
    spec = read_markdown(evolve(file, id_pattern=either_pattern(_OWN_ID, file.id_pattern)))
    feature = scope_name(file.place.parent.name)
    requirements = tuple(
        evolve(requirement, id=f"{feature}/{requirement.id}", optional=requirement.id.startswith("SC-"))
        for requirement in spec.requirements
    )
    return Spec(requirements=requirements, faults=(*spec.faults, *_doubts(requirements, file)))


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
