"""What earlier runs showed of one project."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager

from attrs import evolve, frozen

from shallnot.files.git import Git
from shallnot.files.state import StateFolder, name_for
from shallnot.gate.workspace import Workspace
from shallnot.model.evidence import Evidence
from shallnot.model.findings import DebtEntry
from shallnot.model.replay import Replay

_NO_BRANCH = ""


@frozen(kw_only=True)
class LastRun:
    """The last run of the whole suite, by the hook or by `gate`."""

    #: Of the files as the run left them. Empty if they changed under it.
    tree_digest: str
    #: What stands for its commands, and for the plugins that read their results.
    terms: str
    evidence: Evidence
    #: For a run of `gate`, a digest of each environment variable.
    environment: Mapping[str, str] | None = None


@frozen(kw_only=True)
class Track:
    """The little that every run needs to know of the earlier ones."""

    #: How long the whole suite last took.
    seconds: float = 0
    #: The files as they stood at the last run, whole or not, and the labels of the cases that failed on them.
    tree_digest: str = ""
    failed: frozenset[str] = frozenset()
    #: Those of them that passed on the same files too.
    flaky: frozenset[str] = frozenset()
    #: The files of the tests that failed last.
    failing_files: frozenset[str] = frozenset()
    #: The labels that failed in a run of some tests, on those files.
    failed_early: frozenset[str] = frozenset()
    #: The labels that have failed in a run of some tests, and passed among all.
    need_the_others: frozenset[str] = frozenset()


class History:
    """It is shared by every conversation in the project, and may be lost at any time."""

    def __init__(self, workspace: Workspace, state: StateFolder) -> None:
        self._workspace = workspace
        self._state = state
        self._name = name_for(workspace.tree.root)

    def locked(self, deadline: float) -> AbstractContextManager[None]:
        """Waits for any other run in this project, as the two would overwrite each other's results."""
        return self._state.locked(self._name, deadline)

    def passing_evidence(self, tree_digest: str) -> Evidence | None:
        """The results with which the same files passed, under the same settings and plugins."""
        evidence: Evidence | None = self._state.load(self._pass_name(tree_digest))
        return evidence

    def remember_pass(self, tree_digest: str, evidence: Evidence) -> None:
        kept = Evidence(results=evidence.results, exits=evidence.exits, seconds=evidence.seconds)
        self._state.save(self._pass_name(tree_digest), kept)
        self._state.prune()

    def terms(self) -> str:
        settings = self._workspace.settings
        return name_for(settings.test_commands, settings.results, self._workspace.context.version)

    def last_run(self) -> LastRun | None:
        run: LastRun | None = self._state.load(f"{self._name}.last")
        return run

    def remember_run(
        self, tree_digest: str, evidence: Evidence, environment: Mapping[str, str] | None = None
    ) -> None:
        kept = evolve(evidence, failing_sources=(), replay=None)
        run = LastRun(tree_digest=tree_digest, terms=self.terms(), evidence=kept, environment=environment)
        self._state.save(f"{self._name}.last", run)

    def track(self) -> Track:
        return self._state.load(f"{self._name}.track") or Track()

    def remember_track(self, track: Track) -> None:
        self._state.save(f"{self._name}.track", track)

    def replay_of(self, start_digest: str, tree_digest: str) -> Replay | None:
        replay: Replay | None = self._state.load(self._pass_name(start_digest + tree_digest) + ".replay")
        return replay

    def remember_replay(self, start_digest: str, tree_digest: str, replay: Replay) -> None:
        self._state.save(self._pass_name(start_digest + tree_digest) + ".replay", replay)

    def paid_debt(self) -> frozenset[DebtEntry]:
        """The entries that were seen to be paid on this branch, or on one that it holds."""
        paid = self._paid_by_branch()
        git = Git(self._workspace.tree.root)
        held = {
            branch
            for branch in set(paid.values())
            if branch == _NO_BRANCH or git.ask("merge-base", "--is-ancestor", branch, "HEAD") is not None
        }
        return frozenset(entry for entry, branch in paid.items() if branch in held)

    def remember_paid(self, entries: Collection[DebtEntry]) -> None:
        if entries:
            branch = Git(self._workspace.tree.root).ask("rev-parse", "--symbolic-full-name", "HEAD")
            paid = self._paid_by_branch() | dict.fromkeys(entries, branch or _NO_BRANCH)
            self._state.save(f"{self._name}.paid", paid)

    def forget_paid(self) -> None:
        if self._paid_by_branch():
            self._state.save(f"{self._name}.paid", {})

    def test_outputs(self) -> frozenset[str]:
        """The project's files that its tests are known to write."""
        return self._state.load(f"{self._name}.outputs") or frozenset()

    def remember_test_outputs(self, paths: Collection[str]) -> None:
        self._state.save(f"{self._name}.outputs", self.test_outputs().union(paths))

    def known_warnings(self) -> frozenset[str]:
        """The keys of the warnings that stood when the last turn ended."""
        return self._state.load(f"{self._name}.warnings") or frozenset()

    def remember_warnings(self, keys: frozenset[str]) -> None:
        if keys != self.known_warnings():
            self._state.save(f"{self._name}.warnings", keys)

    def _paid_by_branch(self) -> dict[DebtEntry, str]:
        return self._state.load(f"{self._name}.paid") or {}

    def _pass_name(self, tree_digest: str) -> str:
        workspace = self._workspace
        return f"{name_for(self._name, tree_digest, workspace.settings, workspace.context.version)}.pass"
