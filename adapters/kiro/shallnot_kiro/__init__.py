"""shallnot's reader for Kiro: `.kiro/specs/<feature>/requirements.md`, cited as `<feature>/2.3~1`."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from shallnot.api import Claim, Project, SpecReader, hookimpl
lazy from shallnot_kiro import reader

FOLDER = ".kiro/specs"


def claim(place: PurePosixPath, project: Project) -> Claim | None:
    _, found, below = str(place).rpartition("/.kiro/")
    if not found:
        return None
    is_spec = below.startswith("specs/") and below.count("/") > 1
    if is_spec and place.name in ("requirements.md", "bugfix.md"):
        return Claim.SPEC
    return Claim.OTHER


def detect(project: Project) -> list[str]:
    if project.glob(f"{FOLDER}/**/{{requirements,bugfix}}.md"):
        return [FOLDER]
    return []


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(
        name="kiro",
        read=lambda file: reader.read(file),
        claim=claim,
        detect=detect,
    )
