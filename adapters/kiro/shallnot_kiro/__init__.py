"""shallnot's reader for Kiro: `.kiro/specs/<feature>/requirements.md`, cited as `<feature>/2.3~1`."""

from collections.abc import Iterator
from pathlib import PurePosixPath

lazy from shallnot.api import Claim, Project, SpecReader, hookimpl
lazy from shallnot.api.specs import read_tasks
lazy from shallnot_kiro import reader, tasks

FOLDER = ".kiro/specs"


def claim(place: PurePosixPath, project: Project) -> Claim | None:
    _, found, below = str(place).rpartition("/.kiro/")
    if not found:
        return None
    is_spec = below.startswith("specs/") and below.count("/") > 1
    if is_spec and place.name in ("requirements.md", "bugfix.md"):
        return Claim.SPEC
    if below.startswith(("specs/", "steering/")):
        return Claim.PLAN
    return Claim.OTHER


def detect(project: Project) -> list[str]:
    is_about_to_plan = project.is_dir(".kiro") and not project.glob("{specs,openspec}/**/*.{md,yaml}")
    if is_about_to_plan or project.glob(f"{FOLDER}/**/{{requirements,bugfix}}.md"):
        return [FOLDER]
    return []


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(
        name="kiro",
        read=lambda file: reader.read(file),
        claim=claim,
        read_tasks=lambda file: read_tasks(file),
        cited_by_task=lambda text, criteria: tasks.cited_by_task(text, criteria),
        detect=detect,
    )
