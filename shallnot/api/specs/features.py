"""For layouts that keep each feature in a folder of its own."""

import posixpath

from attrs import evolve

from shallnot.model.features import Feature
from shallnot.model.specs import Spec, SpecFile
from shallnot.model.tags import scope_name


def folder_above(file: SpecFile, levels: int = 1) -> str:
    """The folder that holds the file, or one further up, as reports name it."""
    return posixpath.normpath(file.path + "/.." * levels)


def scoped(spec: Spec, feature: Feature) -> Spec:
    """Gives a spec to its feature, whose name then starts each ID: `albums/FR-001`."""
    scope = scope_name(feature.name)
    requirements = [
        evolve(item, id=f"{scope}/{item.id}", feature=feature.folder) for item in spec.requirements
    ]
    superseded = [evolve(item, id=f"{scope}/{item.id}") for item in spec.superseded]
    return evolve(spec, requirements=tuple(requirements), superseded=tuple(superseded), features=(feature,))
