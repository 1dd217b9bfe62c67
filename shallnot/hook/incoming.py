"""The changes that a checkout, pull, merge or rebase brought, which are not the agent's own."""

from collections.abc import Mapping
from functools import cached_property

from shallnot.files.earlier_tree import commit_entries
from shallnot.files.git_tree import open_commit
from shallnot.gate.comparing import read_what_is_sound, settings_if_sound
from shallnot.hook.checkout import Checkout
from shallnot.hook.commits import GitState, foreign_bases, last_checkout
from shallnot.judge.changes import change_key, compare
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Comparison, baseline_of
from shallnot.model.findings import Category, Change, Finding
from shallnot.model.inventory import Inventory
from shallnot.model.settings import CONFIG_NAME


class Incoming:
    """What came in since `start`. Git is asked only once there is a change to account for."""

    def __init__(self, checkout: Checkout, start: GitState | None) -> None:
        self._checkout = checkout
        self._start = start

    def brought(self, finding: Finding) -> bool:
        return change_key(finding) in self._findings

    def brought_policy(self, change: Change) -> bool:
        policy = [
            finding for finding in self._findings.values() if finding.category is Category.POLICY_WEAKENED
        ]
        return any(finding.change and finding.change.after == change.after for finding in policy)

    def with_what_came(self, start: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
        """The files at the turn's start, as if what came through git had been there already."""
        files = dict(start)
        for earlier, later in sorted(self._foreign_ranges(), key=self._is_a_merge):
            before, after = (commit_entries(self._checkout.git, commit) for commit in (earlier, later))
            for path in {path for path, _ in before.items() ^ after.items()}:
                # Where both sides changed a file, no version of it is the one that the agent started from.
                source = after if files.get(path) == before.get(path) else now
                files.pop(path, None)
                if path in source:
                    files[path] = source[path]
        return files

    def _is_a_merge(self, ends: tuple[str, str]) -> bool:
        return self._start is None or ends[0] != self._start.head

    @cached_property
    def _findings(self) -> dict[str, Finding]:
        try:
            findings = [*self._changes_between(*ends) for ends in self._foreign_ranges()]
        except NoVerdictError:
            return {}
        return {change_key(finding): finding for finding in findings}

    def _foreign_ranges(self) -> set[tuple[str, str]]:
        git, start, now = self._checkout.git, self._start, self._checkout.git_state
        if start is None or now is None or start.head == now.head:
            return set()
        left_from = start.head
        ranges = set()
        if target := last_checkout(git, start.moves, now.moves):
            left_from = foreign_bases(git, target, start)[0]
            ranges.add((start.head, left_from))
        # A merge or a rebase brings only what the other side did. To lose our side's work is a resolution.
        for base in foreign_bases(git, now.head, start):
            if fork := git.ask("merge-base", left_from, base):
                ranges.add((fork, base))
        return {(earlier, later) for earlier, later in ranges if earlier != later}

    def _changes_between(self, earlier: str, later: str) -> list[Finding]:
        before, after = self._inventory(earlier), self._inventory(later)
        if before is None:
            return []
        comparison = Comparison(baseline=baseline_of(before), config_gone=after is None)
        return compare(comparison, after or self._checkout.workspace.inventory)

    def _inventory(self, commit: str) -> Inventory | None:
        workspace = self._checkout.workspace
        with open_commit(commit, workspace.tree) as tree:
            settings = settings_if_sound(workspace, tree, CONFIG_NAME)
            if settings is None and self._checkout.config_gone:
                return None
            # A config that was never committed is the same at every commit.
            inventory, _ = read_what_is_sound(workspace, tree, settings or workspace.settings)
            return inventory
