"""What earlier runs showed of one project."""

from contextlib import AbstractContextManager

from shallnot.files.state import StateFolder, name_for
from shallnot.gate.workspace import Workspace
from shallnot.model.evidence import Evidence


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
        self._state.save(
            self._pass_name(tree_digest), Evidence(results=evidence.results, exits=evidence.exits)
        )
        self._state.prune()

    def _pass_name(self, tree_digest: str) -> str:
        workspace = self._workspace
        return f"{name_for(self._name, tree_digest, workspace.settings, workspace.context.version)}.pass"
