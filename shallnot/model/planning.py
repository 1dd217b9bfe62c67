"""Works out which requirements stand, and which of those are only planned."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from attrs import evolve

from shallnot.model.inventory import Inventory
from shallnot.model.settings import TASKS_NAME
from shallnot.model.specs import Requirement, Status
from shallnot.model.tags import references_of
lazy from shallnot.model.features import Feature

type Reference = tuple[str, int]


def in_file_order(requirements: Collection[Requirement]) -> tuple[Requirement, ...]:
    return tuple(sorted(requirements, key=lambda item: (item.location.file, item.location.line or 0)))


def has_plans(features: Sequence[Feature], declared: Sequence[Requirement]) -> bool:
    return bool(features) or any(requirement.status is Status.PLANNED for requirement in declared)


def settle(
    inventory: Inventory, in_results: Collection[Reference] = (), begun: Collection[str] = ()
) -> Inventory:
    """Gives the inventory the requirements that stand, out of those that it declares.

    `in_results` are the references that results cite, and `begun` the folders of the features that are
    known to have started, whatever their tasks and tests say.
    """
    cited = {*in_results, *(*references_of(test) for test in inventory.tests)}
    standing = _Standing(inventory, cited)
    by_feature = defaultdict(list)
    for requirement in inventory.declared:
        by_feature[requirement.feature].append(requirement)

    standing.add(by_feature[""], None)
    features = [
        evolve(feature, started=feature.ticks > 0 or feature.folder in begun)
        for feature in inventory.features
    ]
    # A test that a change under way accounts for says nothing about a later change to the same requirement.
    features.sort(key=lambda feature: (feature.is_change, not feature.started, feature.folder))
    settled = []
    for feature in features:
        own = by_feature[feature.folder]
        settled.append(evolve(feature, started=feature.started or any(map(standing.is_cited, own))))
        standing.add(own, settled[-1])
    proposed = standing.add_planned_changes()
    return evolve(
        inventory,
        requirements=in_file_order(standing.by_id.values()),
        duplicates=in_file_order(standing.duplicates),
        proposed=in_file_order(proposed),
        features=tuple(settled),
    )


class _Standing:
    """The requirements that stand, as one feature after another is added."""

    def __init__(self, inventory: Inventory, cited: Collection[Reference]) -> None:
        self.by_id: dict[str, Requirement] = {}
        self.duplicates: list[Requirement] = []
        self._cited = cited
        self._cited_ids = {identifier for identifier, _ in cited}
        self._changes = {feature.folder for feature in inventory.features if feature.is_change}
        #: The IDs that tests cite only at revisions that no spec has.
        self._stale_ids = self._cited_ids - {
            item.id for item in inventory.declared if (item.id, item.revision) in cited
        }
        self._replaced: dict[str, Requirement] = {}
        self._planned_changes: list[Requirement] = []

    def is_cited(self, requirement: Requirement) -> bool:
        """Whether a test cites it, rather than the requirement that it would replace."""
        if requirement.feature not in self._changes:
            return requirement.id in self._cited_ids
        live = self.by_id.get(requirement.id)
        if (requirement.id, requirement.revision) in self._cited:
            return live is None or live.revision != requirement.revision
        return live is None and requirement.id in self._stale_ids

    def add(self, requirements: Sequence[Requirement], feature: Feature | None) -> None:
        deferred = _deferrals(requirements, feature)
        if feature and feature.is_change:
            self._add_change(requirements, feature, deferred)
            return
        for requirement in requirements:
            if requirement.id in self.by_id:
                self.duplicates.append(requirement)
            elif requirement.id in deferred and not self.is_cited(requirement):
                self.by_id[requirement.id] = _as_planned(requirement, deferred[requirement.id])
            else:
                self.by_id[requirement.id] = _as_due(requirement)

    def add_planned_changes(self) -> list[Requirement]:
        """Adds what the changes plan to add, and gives what they plan to replace."""
        proposed = []
        for requirement in self._planned_changes:
            if requirement.id in self.by_id or requirement.former_id in self.by_id:
                proposed.append(requirement)
            else:
                self.by_id[requirement.id] = requirement
        return proposed

    def _add_change(
        self, requirements: Sequence[Requirement], change: Feature, deferred: dict[str, str]
    ) -> None:
        if change.started:
            for identifier in change.removes:
                # Until its slice comes, a requirement that is to go keeps its tests.
                if change.is_finished or identifier not in self._cited_ids:
                    self.by_id.pop(identifier, None)
        seen = set()
        for requirement in requirements:
            if requirement.id in seen:
                self.duplicates.append(requirement)
            elif requirement.id in deferred and not self.is_cited(requirement):
                self._planned_changes.append(_as_planned(requirement, deferred[requirement.id]))
            else:
                self._apply(_as_due(requirement))
            seen.add(requirement.id)

    def _apply(self, requirement: Requirement) -> None:
        other = self.by_id.get(requirement.id)
        if other and other.feature in self._changes and other.title == requirement.title:
            if self._rank(other) > self._rank(requirement):
                return
        elif other and other.id != requirement.former_id:
            self.duplicates.append(requirement)
            return
        if replaced := self.by_id.pop(requirement.former_id, None):
            self._replaced.setdefault(requirement.id, replaced)
        self.by_id[requirement.id] = requirement

    def _rank(self, requirement: Requirement) -> tuple[int, bool]:
        """Of two changes to one requirement, one that only repeats the live text must not hide the other."""
        replaced = self._replaced.get(requirement.id)
        return requirement.revision, replaced is None or replaced.text != requirement.text


def _deferrals(requirements: Sequence[Requirement], feature: Feature | None) -> dict[str, str]:
    """By ID, the reason why each requirement is planned, unless a test cites it."""
    if feature and feature.is_finished:
        return {}
    reasons = {}
    if feature and not feature.started:
        reasons = dict.fromkeys((item.id for item in requirements), f"{feature.name} has not started")
    elif feature:
        for task in feature.open_tasks:
            reasons.update(dict.fromkeys(task.cites, f"an open task in {TASKS_NAME} cites it"))
    for requirement in requirements:
        if requirement.status is Status.PLANNED:
            reasons[requirement.id] = requirement.justification
    return reasons


def _as_planned(requirement: Requirement, reason: str) -> Requirement:
    if requirement.status is not Status.ACTIVE:
        return requirement
    return evolve(requirement, status=Status.PLANNED, justification=reason)


def _as_due(requirement: Requirement) -> Requirement:
    if requirement.status is not Status.PLANNED:
        return requirement
    return evolve(requirement, status=Status.ACTIVE, justification="")
