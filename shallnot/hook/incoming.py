"""Tells what a checkout, pull, merge or rebase brought from what the agent did, by git's reflog."""

import re
from collections.abc import Collection
from functools import cached_property

from shallnot.files.git import GitError
from shallnot.files.git_tree import open_commit
from shallnot.gate.comparing import read_what_is_sound, settings_if_sound
from shallnot.hook.checkout import Checkout
from shallnot.judge.changes import change_key, compare
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Comparison, baseline_of
from shallnot.model.inventory import Inventory
from shallnot.model.settings import CONFIG_NAME

_BRINGS = re.compile(r"checkout|pull|merge|rebase|commit \(merge\)")
_COMMITS = re.compile(r"commit(?! \(merge\))|cherry-pick|revert|am\b|[^:]*\((?:pick|continue|fixup|squash)\)")


class Incoming:
    """What came in since git had `moves` moves of HEAD on record."""

    def __init__(self, checkout: Checkout, moves: int) -> None:
        self._checkout = checkout
        self._first, later = checkout.git.moves_since(moves)
        self._brought = bool(self._first) and any(_BRINGS.match(reason) for _, reason in later)
        self._own_commits = [commit for commit, reason in later if _COMMITS.match(reason)]

    @cached_property
    def paths(self) -> Collection[str]:
        """The files that differ only through what came in."""
        if not self._brought:
            return ()
        try:
            own = self._differing("HEAD")
            own.update(self._checkout.git.paths("ls-files", "--others", "--exclude-standard"))
            for commit in self._own_commits:
                own |= self._differing(f"{commit}^", commit)
            return self._differing(self._first, "HEAD") - own
        except GitError:
            return ()

    @cached_property
    def change_keys(self) -> Collection[str]:
        """The keys of the changes that came in."""
        if not self._brought:
            return ()
        try:
            keys = self._changes_between(self._first, "HEAD")
            for commit in self._own_commits:
                keys -= self._changes_between(f"{commit}^", commit)
        except NoVerdictError:
            return ()
        return keys

    def _changes_between(self, earlier: str, later: str) -> set[str]:
        before, after = self._inventory(earlier), self._inventory(later)
        if before is None:
            return set()
        comparison = Comparison(baseline=baseline_of(before), config_gone=after is None)
        return set(map(change_key, compare(comparison, after or self._checkout.workspace.inventory)))

    def _inventory(self, commit: str) -> Inventory | None:
        workspace = self._checkout.workspace
        with open_commit(commit, workspace.tree) as tree:
            settings = settings_if_sound(workspace, tree, CONFIG_NAME)
            if settings is None and self._checkout.config_gone:
                return None
            # A config that was never committed is the same at every commit.
            inventory, _ = read_what_is_sound(workspace, tree, settings or workspace.settings)
            return inventory

    def _differing(self, *commits: str) -> set[str]:
        return set(
            self._checkout.git.paths("diff", "--name-only", "--no-renames", "--relative", *commits, "--")
        )
