"""Ties each delta to the requirement that it names. shallnot lays it over that one once it is due."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from shallnot.api import Requirement, Spec, evolve
from shallnot_openspec.reader import OpenSpec, slug

#: The requirements by capability and name.
type _Named = Mapping[tuple[str, str], Requirement]


def combine(read: Sequence[Spec]) -> Spec:
    specs = [spec for spec in read if isinstance(spec, OpenSpec)]
    # A delta may build on another open change, but the main spec comes first.
    named: dict[tuple[str, str], Requirement] = {}
    for spec in sorted(specs, key=lambda spec: bool(spec.features)):
        for requirement in spec.requirements:
            named.setdefault((spec.capability, requirement.title), requirement)

    pinned = {*spec.pinned for spec in specs}
    requirements: list[Requirement] = []
    features = []
    for spec in specs:
        if not spec.features:
            requirements += spec.requirements
            continue
        requirements += _changed(spec, named, pinned)
        removed = [named[spec.capability, name] for name in spec.removed if (spec.capability, name) in named]
        features.append(evolve(spec.features[0], removes=tuple(item.id for item in removed)))
    return Spec(
        requirements=tuple(requirements),
        faults=tuple(*spec.faults for spec in specs),
        features=tuple(features),
        superseded=tuple(*spec.superseded for spec in specs),
        backgrounds=tuple(*spec.backgrounds for spec in specs),
    )


def _changed(delta: OpenSpec, named: _Named, pinned: Collection[str]) -> Iterator[Requirement]:
    for requirement in delta.requirements:
        earlier = named.get((delta.capability, delta.renamed.get(requirement.title, requirement.title)))
        if earlier is None or earlier.feature == requirement.feature:
            yield requirement
        else:
            yield evolve(requirement, former_id=earlier.id)

    modified = {requirement.title for requirement in delta.requirements}
    for new_name, old_name in delta.renamed.items():
        earlier = named.get((delta.capability, old_name))
        if earlier and new_name not in modified:
            identifier = earlier.id
            if identifier not in pinned:
                identifier = f"{delta.capability}/{slug(new_name)}"
            folder = delta.features[0].folder
            yield evolve(earlier, id=identifier, title=new_name, former_id=earlier.id, feature=folder)
