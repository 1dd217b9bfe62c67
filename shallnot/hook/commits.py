"""Tells the commits that a turn made from those that were there, or that it fetched."""

import re
from collections.abc import Iterable

from attrs import frozen

from shallnot.files.git import Git

# How the reflog records a commit that was made here.
_MADE_HERE = re.compile(
    r"commit|cherry-pick|revert|am\b|[^:]*\((?:pick|continue|fixup|squash|reword|edit)\)"
    r"|(?:merge|pull).*: Merge made"
)


@frozen(kw_only=True)
class GitState:
    """A repository's history at the start of a turn."""

    head: str
    #: What each ref pointed at.
    tips: frozenset[str]
    #: How many moves of `HEAD` the reflog held.
    moves: int
    #: The folder that all the repository's worktrees share.
    repository: str


def git_state(git: Git) -> GitState | None:
    """None outside a repository, and before its first commit."""
    printed = git.ask("rev-parse", "--path-format=absolute", "--git-common-dir", "HEAD", "--all")
    if printed is None:
        return None
    repository, head, *tips = printed.split("\n")
    moves = git.ask("rev-list", "--walk-reflogs", "--count", "HEAD", "--")
    return GitState(head=head, tips=frozenset({head, *tips}), moves=int(moves or 0), repository=repository)


def foreign_bases(git: Git, commit: str, start: GitState) -> list[str]:
    """The newest commits in the history of this one that the turn did not make, first parents first."""
    new = _parents_by_commit(git, [commit], start.tips)
    own: set[str] = set()
    if new:
        fetched = git.run("rev-parse", "--remotes").split()
        fetched += (git.ask("rev-parse", "--verify", "--quiet", "FETCH_HEAD") or "").split()
        own.update(_parents_by_commit(git, [commit], start.tips.union(fetched)))
        # A commit that the turn pushed is on a remote branch too.
        own.update(new.keys() & _made_here(git))

    bases, seen = [], set()
    pending = [commit]
    while pending:
        commit = pending.pop()
        if commit not in seen:
            seen.add(commit)
            if commit in own:
                pending += reversed(new[commit])
            else:
                bases.append(commit)
    return bases


def last_checkout(git: Git, moves_before: int, moves_now: int) -> str | None:
    """The commit that `git checkout` or `git switch` last went to, if either ran."""
    if not moves_before or moves_now <= moves_before:
        return None
    for commit, reason in _reflog(git, f"-{moves_now - moves_before}", "HEAD"):
        if reason.startswith("checkout:"):
            return commit
    return None


def _parents_by_commit(git: Git, tips: Iterable[str], known: Iterable[str]) -> dict[str, list[str]]:
    revisions = "".join([*(f"{tip}\n" for tip in tips), *(f"^{tip}\n" for tip in known)])
    lines = git.run("rev-list", "--parents", "--ignore-missing", "--stdin", stdin=revisions).splitlines()
    return {commit: parents for commit, *parents in map(str.split, lines)}


def _made_here(git: Git) -> set[str]:
    return {commit for commit, reason in _reflog(git, "--all") if _MADE_HERE.match(reason)}


def _reflog(git: Git, *arguments: str) -> list[tuple[str, str]]:
    """The commit and the reason of each move, the latest first."""
    log = git.run("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", *arguments, "--")
    return [line.partition(" ")[::2] for line in log.split("\n")]
