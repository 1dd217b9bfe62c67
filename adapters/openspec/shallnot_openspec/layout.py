"""Where OpenSpec keeps what: main specs in `specs`, and each open change in a folder of `changes`."""

import re
from pathlib import PurePosixPath

from shallnot.api import Claim, Project

_BELOW_HOME = r"(?:changes/(?!archive/)(?P<change>[^/]+)/)?specs/(?P<capability>.+)/spec\.md"
_IN_OPENSPEC = re.compile(rf"(?P<home>.*/openspec)/{_BELOW_HOME}", re.DOTALL)
_DELTA_ANYWHERE = re.compile(rf"(?P<home>.*)/(?=changes/){_BELOW_HOME}", re.DOTALL)
_MAIN_ANYWHERE = re.compile(rf"(?P<home>.*)/{_BELOW_HOME}", re.DOTALL)
_IN_A_CHANGE = re.compile(r"(.*/changes/(?:archive/)?[^/]+)/.+", re.DOTALL)
# Spec Kit's features lie at the same place as capabilities.
_NUMBERED_FEATURE = re.compile(r"\d{3,}[a-z]?-.")
_REQUIREMENT = re.compile(r"(?im)^#{2,4} *Requirement *[:：]")
_SCENARIO = re.compile(r"(?im)^#{3,5} *Scenario *[:：]")
_DELTA = re.compile(r"(?im)^#{1,2} *(?:ADDED|MODIFIED|REMOVED|RENAMED) +Requirements")


def locate(place: PurePosixPath) -> re.Match[str] | None:
    """The `home`, `change` and `capability` of a path at which a spec may lie."""
    path = str(place)
    return _IN_OPENSPEC.fullmatch(path) or _DELTA_ANYWHERE.fullmatch(path) or _MAIN_ANYWHERE.fullmatch(path)


def claim(place: PurePosixPath, project: Project) -> Claim | None:
    path = str(place)
    if _IN_OPENSPEC.fullmatch(path):
        return Claim.SPEC
    if "/changes/" in path and (change := _IN_A_CHANGE.fullmatch(path)) and _is_a_change(change[1], project):
        if _DELTA_ANYWHERE.fullmatch(path):
            return Claim.SPEC
        return Claim.PLAN
    if place.name == "spec.md" and _is_a_main_spec(place, project):
        return Claim.SPEC
    home, found, below = path.rpartition("/openspec/")
    if not found:
        return None
    if below.startswith("changes/"):
        return Claim.PLAN
    # A repository may be called openspec too, and keep other specs.
    if not (project.is_dir(f"{home}/openspec/changes") or project.glob(f"{home}/openspec/specs/**/spec.md")):
        return None
    if below == "config.yaml":
        return Claim.PLAN
    return Claim.OTHER


def _is_a_change(folder: str, project: Project) -> bool:
    """In a home with another name, only what a folder holds can tell."""
    if project.is_file(f"{folder}/.openspec.yaml"):
        return True
    if not project.is_dir(f"{folder}/specs"):
        return False
    return any(
        _DELTA.search(project.read_text(path) or "") for path in project.glob(f"{folder}/specs/**/spec.md")
    )


def _is_a_main_spec(place: PurePosixPath, project: Project) -> bool:
    found = _MAIN_ANYWHERE.fullmatch(str(place))
    if found is None or _NUMBERED_FEATURE.match(found["capability"]):
        return False
    home = found["home"]
    if project.is_dir(f"{home}/.specify") or not project.is_file(str(place)):
        return False
    text = project.read_text(str(place)) or ""
    return bool(_REQUIREMENT.search(text) and (_SCENARIO.search(text) or project.is_dir(f"{home}/changes")))
