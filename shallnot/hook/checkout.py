"""A project as it stands at one call of the hook, whether or not its config can be read."""

import contextlib
from collections.abc import Iterator
from functools import cached_property

from attrs import evolve

from shallnot.files.git import Git
from shallnot.files.state import name_for
from shallnot.gate.workspace import Workspace, open_workspace
from shallnot.hook.commits import GitState, git_state
from shallnot.hook.records import Start
from shallnot.hook.session import Session
from shallnot.hook.snapshot import keep_contents, restored, stored, take_snapshot
from shallnot.model.base import NoVerdictError
from shallnot.model.settings import CONFIG_NAME, Settings
lazy from shallnot.gate.comparing import read_baseline
lazy from shallnot.gate.history import History
lazy from shallnot.model.baseline import Baseline, baseline_of


class Checkout:
    """The settings at the turn's `start` stand in for a config that is gone."""

    def __init__(self, session: Session, unconfigured: Workspace, start: Start | None) -> None:
        self.session = session
        self.tree = unconfigured.tree
        self.root = unconfigured.tree.root
        self.git = Git(self.root)
        self.config_gone = not unconfigured.tree.is_file(CONFIG_NAME)
        self._unconfigured = unconfigured
        self._start = start
        earlier = start.settings if start else None
        self._earlier_settings = earlier
        self.snapshot = take_snapshot(unconfigured.tree, self._sound_settings() or earlier or Settings())

    @cached_property
    def later(self) -> Checkout:
        """The project as it stands when this is first asked for, which is after the tests have run."""
        return Checkout(self.session, self._unconfigured, self._start)

    @cached_property
    def git_state(self) -> GitState | None:
        return git_state(self.git)

    @property
    def history(self) -> History:
        return History(self._unconfigured, self.session.state)

    @cached_property
    def workspace(self) -> Workspace:
        """Raises `NoVerdictError` if the config cannot be read."""
        if self.config_gone and self._earlier_settings:
            return self._unconfigured.with_settings(self._earlier_settings)
        return self._unconfigured.with_config(CONFIG_NAME)

    def as_start(self, uncompared_baseline: str | None) -> Start:
        keep_contents(self.snapshot, self.tree, self.session.state)
        return Start(
            snapshot=stored(self.snapshot, self.session.state),
            settings=self._sound_settings(),
            baseline_name=uncompared_baseline or self.store_baseline(),
            git=self.git_state,
        )

    def with_files(self, start: Start | None) -> Start | None:
        """A start with its list of files, or None if that is lost."""
        if start is None:
            return None
        if start.snapshot.digest == self.snapshot.digest:
            return evolve(start, snapshot=evolve(start.snapshot, files=self.snapshot.files))
        snapshot = restored(start.snapshot, self.session.state)
        if snapshot is None:
            return None
        return evolve(start, snapshot=snapshot)

    def store_baseline(self) -> str:
        """Gives the name under which the baseline is kept. Unless one of its files changed, it already is."""
        state = self.session.state
        name = f"{name_for(self.root, state.version, self.snapshot.inputs_digest)}.baseline"
        if not state.refresh(name):
            with contextlib.suppress(NoVerdictError):
                state.save(name, self.read_baseline())
            state.prune()
        return name

    def read_baseline(self) -> Baseline:
        workspace = self.workspace
        try:
            return baseline_of(workspace.inventory)
        except NoVerdictError:
            return read_baseline(workspace, workspace.tree, workspace.settings)

    def _sound_settings(self) -> Settings | None:
        try:
            return self.workspace.settings
        except NoVerdictError:
            return None


@contextlib.contextmanager
def open_checkout(session: Session, root: str, start: Start | None) -> Iterator[Checkout]:
    with open_workspace(root, session.registry) as workspace:
        yield Checkout(session, workspace, start)
