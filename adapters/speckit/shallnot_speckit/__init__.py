"""shallnot's reader for GitHub Spec Kit: `specs/<feature>/spec.md`, cited as `<feature>/FR-001~1`."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

lazy from shallnot.api import Claim, Project, SpecReader, hookimpl
lazy from shallnot.api.specs import read_tasks
lazy from shallnot_speckit import reader

# Spec Kit numbers its features, or stamps them with the time.
_NUMBERED = re.compile(r"\d{3,}[a-z]?-.")


def claim(place: PurePosixPath, project: Project) -> Claim | None:
    """A feature's plans, tasks and contracts repeat IDs, and declare nothing."""
    parts = place.parts
    if ".specify" in parts and "specs" not in parts[parts.index(".specify") :]:
        return Claim.PLAN
    for at in reversed(range(len(parts) - 2)):
        if parts[at] == "specs" and _is_feature(PurePosixPath(*parts[: at + 2]), project):
            if parts[at + 2 :] == ("spec.md",):
                return Claim.SPEC
            return Claim.PLAN
    return None


def _is_feature(folder: PurePosixPath, project: Project) -> bool:
    home = folder.parent.parent
    if home.name in ("openspec", ".kiro") or home.parent.name in ("changes", "archive"):
        return False
    named = _NUMBERED.match(folder.name) or project.is_dir(f"{home}/.specify")
    return bool(named) and project.is_file(f"{folder}/spec.md")


def detect(project: Project) -> list[str]:
    numbered = any(_NUMBERED.match(path.split("/")[1]) for path in project.glob("specs/*/spec.md"))
    if numbered or project.is_dir(".specify"):
        return ["specs"]
    return []


@hookimpl
def shallnot_spec_readers() -> Iterator[SpecReader]:
    yield SpecReader(
        name="speckit",
        read=lambda file: reader.read(file),
        claim=claim,
        read_tasks=lambda file: read_tasks(file),
        cited_by_task=lambda text, requirements: reader.cited_by_task(text, requirements),
        detect=detect,
    )
