"""Keeps each proof for as long as its tests, and the files that they reached, stay as they are."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from shallnot.files.listing import list_files
from shallnot.files.state import name_for
from shallnot.gate.tests_side import TestSide
from shallnot.gate.workspace import Workspace
from shallnot.model.probes import Trace
from shallnot.model.proofs import Proof, ProofState
from shallnot.model.sources import SourceTest

_SHELF = "proofs"


class ProofCache:
    """Only what was proved is kept, so that no mend is missed for a file that the probe did not see."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._version = f"{workspace.context.version} {workspace.settings.test_commands}"
        #: By each ID: the proof, the files that it rests on, and one name for them and the tests.
        self._entries: dict[str, tuple[Proof, tuple[str, ...], str]] = (
            workspace.cache.load(_SHELF, self._version) or {}
        )
        self._has_new = False

    def find(self, identifier: str, tests: Sequence[SourceTest | None]) -> Proof | None:
        if identifier not in self._entries:
            return None
        proof, files, name = self._entries[identifier]
        if name == self._name_for(files) and proof.test in tests:
            return proof
        return None

    def keep(self, proof: Proof, traces: Iterable[Trace]) -> None:
        if proof.state is ProofState.PROVED and proof.test:
            reached = {reach.location.file for trace in traces for reach in trace.reached}
            files = tuple(sorted({proof.test.file, *reached}))
            self._entries[proof.requirement_id] = proof, files, self._name_for(files)
            self._has_new = True

    def save(self) -> None:
        if self._has_new:
            self._workspace.cache.save(_SHELF, self._version, self._entries)

    def _name_for(self, files: Iterable[str]) -> str:
        tree = self._workspace.tree
        return name_for(self._support, [tree.is_file(path) and tree.digest(path) for path in files])

    @cached_property
    def _support(self) -> str:
        """Stands for the files of the tests that hold no tagged test: helpers, fixtures and data."""
        tree, inventory = self._workspace.tree, self._workspace.inventory
        test_side, tagged = (
            TestSide(self._workspace, inventory.tests),
            {test.file for test in inventory.tests},
        )
        paths = sorted(path for path in list_files(tree).paths - tagged if path in test_side)
        return name_for([(path, tree.stamp(path)) for path in paths])
