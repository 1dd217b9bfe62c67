"""Lays the open changes over the main specs, as archiving them would."""

import re
from collections.abc import Sequence

from shallnot.api import Requirement, Spec, evolve
from shallnot_openspec.reader import OpenSpec, slug


def combine(read: Sequence[Spec]) -> Spec:
    specs = [spec for spec in read if isinstance(spec, OpenSpec)]
    #: By capability and name. Two blocks of one name in one file are both kept, and show as duplicates.
    standing: dict[tuple[str, str], list[Requirement]] = {}
    pinned = set[tuple[str, str]]()
    for spec in sorted(specs, key=lambda spec: spec.change):
        capability = spec.capability
        former = {}
        for new, old in spec.renamed.items():
            for requirement in standing.pop((capability, old), [])[:1]:
                identifier = f"{capability}/{slug(new)}"
                if (capability, old) in pinned:
                    identifier = requirement.id
                former[new] = requirement.id
                standing[capability, new] = [
                    evolve(requirement, id=identifier, title=new, former_id=requirement.id)
                ]
        for name in spec.removed:
            standing.pop((capability, name), None)
        own: dict[tuple[str, str], list[Requirement]] = {}
        for requirement in spec.requirements:
            own.setdefault((capability, requirement.title), []).append(
                evolve(requirement, former_id=former.get(requirement.title, ""))
            )
        for key, versions in own.items():
            # Of several open changes to one requirement, the highest revision stands.
            if not (spec.change and key in standing and _is_newer_delta(standing[key][0], versions[0])):
                standing[key] = versions
        pinned.update((capability, name) for name in spec.pinned)
    return Spec(
        requirements=tuple(*versions for versions in standing.values()),
        faults=tuple(*spec.faults for spec in specs),
    )


def _is_newer_delta(standing: Requirement, other: Requirement) -> bool:
    return standing.revision > other.revision and bool(re.search(r"(?:^|/)changes/", standing.location.file))
