"""Finds the tagged tests that are still in the source, and ran before the change but no longer do."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from shallnot.files.earlier_tree import EarlierTree
from shallnot.files.paths import ProjectView
from shallnot.gate.workspace import Workspace
from shallnot.judge.locating import LocatedCase
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Baseline
from shallnot.model.sources import Mark, SourceTest, TestId
from shallnot.model.tags import bare_id
from shallnot.replay.running import CopyRunner

_MAY_RUN = (Mark.LIVE, Mark.CONDITIONAL)
_SHELF = "idle-tests"


class Silence:
    """A test may have been left out all along, so only a run of the earlier files tells.

    That is remembered.
    """

    def __init__(
        self, workspace: Workspace, earlier: EarlierTree, baseline: Baseline, now: Sequence[LocatedCase]
    ) -> None:
        self._workspace = workspace
        self._earlier = earlier
        self._cases_now = _count(now)
        self._with_result = {bare_id(located.test) for located in now if located.test}
        tests = [test for test in workspace.inventory.tests if not workspace.leaves_to_ci(test.file)]
        present = {bare_id(test): test for test in tests if test.mark in _MAY_RUN}
        self._kept = {
            bare_id(test): present[bare_id(test)]
            for test in baseline.tests
            if test.mark in _MAY_RUN and bare_id(test) in present and test.file not in baseline.scanned_files
        }
        #: The tests that could run by their source, before and now, and did not run now.
        self.idle = self._kept.keys() - self._cases_now.keys()
        remembered: frozenset[TestId] = workspace.cache.load(_SHELF, "") or frozenset()
        self._idle_before = remembered & self.idle
        if self._idle_before != remembered:
            workspace.cache.save(_SHELF, "", self._idle_before)
        self._selection_changed = _selection_changed(workspace, earlier)

    def suspects(self, touched: Collection[TestId]) -> set[TestId]:
        """A test with no result was not chosen, which no edit of the product's code brings about."""
        unknown = self.idle - self._idle_before
        code = tuple(*extractor.suffixes for extractor in self._workspace.plugins.extractors)
        spec_files = self._workspace.inventory.spec_files
        others = [path for path in self._earlier.changed if path not in spec_files]
        if self._selection_changed or any(not path.endswith(code) or "config" in path for path in others):
            return unknown
        return {
            identity
            for identity in unknown
            if identity in touched or (others and identity in self._with_result)
        }

    def needs_a_run(self, touched: Collection[TestId]) -> bool:
        return self._selection_changed or bool(self.suspects(touched))

    def find(self, runner: CopyRunner, touched: Collection[TestId]) -> list[tuple[SourceTest, int, int]]:
        """Each test that lost cases, with their number before and now."""
        suspects = self.suspects(touched)
        # Naming a test to its runner may override the settings that leave it out. A skip stays a skip.
        chosen = None
        if not self._selection_changed and suspects <= self._with_result:
            chosen = [self._kept[identity] for identity in suspects]
        run = runner.run(dict.fromkeys(self._earlier.changed), chosen)
        if not run.cases:
            raise NoVerdictError("the earlier files gave no result in a copy of the project")
        before = _count(run.cases)
        if not any(located.case.stops_others for located in run.cases):
            self._workspace.cache.save(_SHELF, "", frozenset(self._idle_before | (suspects - before.keys())))
        if self._selection_changed:
            # The cases of a touched test are counted with those that may have taken its place.
            suspects |= self._kept.keys() - set(touched)
        return [
            (self._kept[identity], before[identity], self._cases_now[identity])
            for identity in sorted(suspects, key=str)
            if before[identity] > self._cases_now[identity]
        ]

    def tests(self, identities: Iterable[TestId]) -> list[SourceTest]:
        return [self._kept[identity] for identity in identities]


def _count(cases: Iterable[LocatedCase]) -> Counter[TestId]:
    return Counter(bare_id(located.test) for located in cases if located.test and located.ran)


def _selection_changed(workspace: Workspace, earlier: EarlierTree) -> bool:
    """Whether the runners' settings choose other tests, or other rows of one."""
    before, after = ProjectView(earlier), ProjectView(workspace.tree)
    selections = [runner.replaying.selection for runner in workspace.plugins.runners]
    try:
        return any(
            selection(command, before) != selection(command, after)
            for selection in filter(None, selections)
            for command in workspace.settings.test_commands
        )
    except NoVerdictError:
        return False
