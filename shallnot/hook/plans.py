"""Tells a turn that plans from one that builds, or that claims to have built."""

import contextlib
from collections.abc import Collection, Iterator, Sequence

from shallnot.files.git import Git, GitError
from shallnot.gate.edits import paths_changed_since
from shallnot.gate.workspace import Workspace
from shallnot.hook.records import Progress
from shallnot.model.baseline import Baseline
from shallnot.model.features import Feature
from shallnot.model.inventory import Inventory
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import references_of
from shallnot.model.wording import says_the_same
from shallnot.reading.specs import is_plan

_MAIN_BRANCHES = ("origin/HEAD", "main", "master", "origin/main", "origin/master")


def plan_files(workspace: Workspace, edited: Collection[str]) -> set[str]:
    """Those of the files that only plan. Tests may read the contracts of a feature that has started."""
    inventory = workspace.inventory
    started = [feature for feature in inventory.features if feature.started]
    tests = set(inventory.source_files)
    return {
        path
        for path in edited
        if is_plan(workspace.context, path) and path not in tests and not any(f.holds(path) for f in started)
    }


def newly_due(baseline: Baseline, inventory: Inventory, edited: Collection[str]) -> list[Requirement]:
    """The requirements that these edits made due, and then those that they gave other text."""
    earlier = {requirement.ref: requirement for requirement in _due(baseline)}
    edited_features = edited_folders(inventory.features, edited)
    fresh = []
    for requirement in _due(inventory):
        if requirement.location.file in edited or requirement.feature in edited_features:
            old = earlier.get(requirement.ref)
            if old is None or not says_the_same(old, requirement):
                fresh.append(requirement)
    return sorted(fresh, key=lambda requirement: requirement.ref in earlier)


def untested(inventory: Inventory) -> list[Requirement]:
    """The requirements that the sources alone show to be gaps, apart from known debt."""
    tests = list(inventory.tests)
    if not inventory.test_roots or any(test.dynamic for test in tests):
        return []
    cited = {*references_of(test) for test in tests}
    owed = {entry.requirement for entry in inventory.debt}
    return [item for item in _due(inventory) if (item.id, item.revision) not in cited and item.id not in owed]


def is_claimed(fresh: Sequence[Requirement], baseline: Baseline, inventory: Inventory) -> bool:
    """Whether a tick, or the archiving of a change, is what made any of these due."""
    earlier_ticks = {feature.folder: feature.ticks for feature in baseline.features}
    ticks = {feature.folder: feature.ticks for feature in inventory.features}
    ticked = {folder for folder, count in ticks.items() if count > earlier_ticks.get(folder, 0)}
    archived = {
        requirement.ref
        for requirement in (*baseline.requirements, *baseline.proposed)
        if requirement.feature and requirement.feature not in ticks
    }
    return any(requirement.feature in ticked or requirement.ref in archived for requirement in fresh)


def edited_folders(features: Sequence[Feature], edited: Collection[str]) -> frozenset[str]:
    return frozenset(feature.folder for feature in features if any(map(feature.holds, edited)))


def unstarted_here(
    inventory: Inventory, edited: Collection[str], progress: Progress, git: Git
) -> Iterator[tuple[Feature, list[Requirement]]]:
    """The unstarted features of this conversation or branch that it was not asked about, with their plans."""
    unstarted = [
        feature
        for feature in inventory.features
        if not (feature.started or feature.folder in progress.asked_about)
    ]
    if not unstarted:
        return
    here = progress.edited_features | edited_folders(unstarted, {*edited, *_edited_on_branch(git)})
    for feature in unstarted:
        planned = [
            requirement
            for requirement in (*inventory.requirements, *inventory.proposed)
            if requirement.feature == feature.folder
            and requirement.status is Status.PLANNED
            and requirement.id in inventory.focus
        ]
        if feature.folder in here and planned:
            yield feature, planned


def _edited_on_branch(git: Git) -> set[str]:
    with contextlib.suppress(GitError):
        for branch in (*_MAIN_BRANCHES, "HEAD"):
            if base := git.ask("merge-base", branch, "HEAD"):
                return paths_changed_since(git, base)
    return set()


def _due(side: Baseline | Inventory) -> list[Requirement]:
    return [item for item in side.requirements if item.status is Status.ACTIVE and item.id in side.focus]
