"""shallnot's reader for OpenSpec: `openspec/specs/<capability>/spec.md`, cited as `<capability>/<name>~1`."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from shallnot.api import Claim, Project, SpecReader, hookimpl
lazy from shallnot_openspec import overlay, reader

#: A main spec, or the delta of a change that is not archived.
SPEC_PATH = re.compile(
    r".*/openspec/(?:changes/(?!archive/)(?P<change>[^/]+)/)?specs/(?P<capability>.+)/spec\.md", re.DOTALL
)


def claim(place: PurePosixPath, project: Project) -> Claim | None:
    if "openspec" not in place.parts:
        return None
    if SPEC_PATH.fullmatch(str(place)):
        return Claim.SPEC
    # A repository may be called openspec too, and keep other specs.
    home, _, below = str(place).rpartition("/openspec/")
    has_layout = project.is_dir(f"{home}/openspec/changes") or project.glob(
        f"{home}/openspec/specs/**/spec.md"
    )
    if below.startswith("changes/") or has_layout:
        return Claim.OTHER
    return None


def detect(project: Project) -> list[str]:
    if project.is_dir("openspec/specs") or project.is_dir("openspec/changes"):
        return ["openspec"]
    return []


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(
        name="openspec",
        read=lambda file: reader.read(file),
        combine=lambda specs: overlay.combine(specs),
        claim=claim,
        detect=detect,
    )
