"""`--since`: the baseline at the commit where this branch left another."""

import argparse
import contextlib
import json

from attrs import frozen

from shallnot.commands.options import apply_flags, config_path
from shallnot.files.earlier_tree import EarlierTree, commit_entries
from shallnot.files.git import Git
from shallnot.files.git_tree import open_commit
from shallnot.files.tree import DiskTree, os_errors
from shallnot.gate.comparing import read_commit_baseline, settings_if_sound, vanished_paths
from shallnot.gate.edits import edits_of, paths_changed_since
from shallnot.gate.workspace import Workspace
from shallnot.judge.changes import subject_of
from shallnot.model.base import NoVerdictError
from shallnot.model.baseline import Comparison
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Change
from shallnot.model.settings import Settings
from shallnot.replay.replaying import Terms, with_replay


@frozen(kw_only=True)
class Since:
    """A project, and the commit that it is compared with."""

    workspace: Workspace
    comparison: Comparison
    commit: str
    #: The settings that run the tests of that commit, without the flags.
    earlier_config: Settings

    def replay(self, settings: Settings, refusal: str, evidence: Evidence) -> Evidence:
        tree, edits = self.workspace.tree, self.comparison.edits
        if not (edits and edits.paths):
            return evidence
        entries = commit_entries(Git(tree.root), self.commit)
        with contextlib.closing(EarlierTree(tree, edits.paths, entries)) as earlier:
            terms = Terms(
                earlier=earlier, baseline=self.comparison.baseline, settings=settings, refusal=refusal
            )
            return with_replay(self.workspace, terms, evidence)


def configure_since(workspace: Workspace, flags: argparse.Namespace) -> Since:
    """Gives the workspace its settings (the earlier ones, if the config is gone) and a comparison."""
    tree = workspace.tree
    path = config_path(flags, tree)
    git = Git(tree.root)
    commit = git.merge_base(flags.since)
    with open_commit(commit, tree) as base:
        earlier = settings_if_sound(workspace, base, config_path(flags, base))
        config_gone = earlier is not None and not (path and tree.is_file(path))
        if path and not config_gone:
            present = workspace.with_config(path).settings
        else:
            present = earlier or workspace.settings
        baseline = read_commit_baseline(workspace, base, apply_flags(earlier or present, flags))
    workspace = workspace.with_settings(apply_flags(present, flags))
    comparison = Comparison(
        baseline=baseline,
        name=flags.since,
        had_config=earlier is not None,
        config_gone=config_gone,
        vanished=vanished_paths(baseline.settings, tree),
        edits=edits_of(workspace, paths_changed_since(git, commit)),
        edits_start_features=True,
        accepted=_accepted(getattr(flags, "accept_changes", None)),
        accepted_before=_changes_in(getattr(flags, "accept_changes_in", None), tree),
    )
    runnable = earlier if earlier and earlier.test_commands else present
    return Since(workspace=workspace, comparison=comparison, commit=commit, earlier_config=runnable)


def _accepted(names: list[str] | None) -> tuple[str, ...]:
    if names is None:
        return ()
    return tuple(names) or ("*",)


def _subject_of(finding: dict[str, str]) -> str:
    return subject_of(finding["category"], finding.get("requirement_id", ""), finding["message"])


def _changes_in(report: str | None, tree: DiskTree) -> frozenset[tuple[str, Change]]:
    if report is None:
        return frozenset()
    try:
        with os_errors(report), open(tree.on_disk(report), "rb") as file:
            findings = [finding for finding in json.load(file)["findings"] if "change" in finding]
        return frozenset((_subject_of(finding), Change(**finding["change"])) for finding in findings)
    except ValueError, LookupError, TypeError, RecursionError:
        raise NoVerdictError("is no JSON report of shallnot's; write one with --json-out", report) from None
