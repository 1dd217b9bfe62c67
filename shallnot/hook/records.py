"""What the hook finds at a stop, and what it remembers of a conversation."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto

from attrs import field, frozen

from shallnot.hook.commits import GitState
from shallnot.hook.snapshot import Snapshot
from shallnot.model.harnesses import HookAnswer
from shallnot.model.settings import Settings
lazy from shallnot.model.sources import TestId


class Scope(Enum):
    """What a turn changed, which decides how much is checked."""

    NOTHING = auto()
    PROSE = auto()
    #: It first brought the config.
    SETUP = auto()
    WORK = auto()


class Ground(Enum):
    """Why the agent is sent back. A failure blocks up to the cap, and each of the others once."""

    CHANGE = auto()
    FAILURE = auto()
    #: A requirement's tests pass on a wrong value.
    LOOSE = auto()
    #: A requirement was written, and has no test.
    UNBUILT = auto()
    #: Code changed while a feature that was planned here shows no sign of work.
    UNSTARTED = auto()
    #: The tests ran past the deadline, or files kept changing under them.
    UNVERIFIED = auto()
    NO_REQUIREMENT = auto()


@frozen(kw_only=True)
class Objection:
    """One reason to send the agent back."""

    ground: Ground
    #: Stays the same while the agent works on it.
    key: str
    #: A few words for the user.
    subject: str
    #: All that the agent needs in order to fix it.
    text: str


@frozen(kw_only=True)
class RedState:
    """The tests that failed at one stop."""

    #: The name under which the project as it stood then is stored, as a `Start`.
    name: str
    #: By the label of each failing case, its test without tags, if that is known.
    tests: Mapping[str, TestId | None]


@frozen(kw_only=True)
class Examination:
    """What one stop found."""

    scope: Scope
    objections: tuple[Objection, ...] = ()
    advisory: bool = False
    #: What the tests showed, if they ran and nothing in their verdict blocks.
    pass_summary: str | None = None
    #: How many requirements are planned and not built.
    planned: int = 0
    #: How many of those that changed could not be proved.
    not_proved: int = 0
    #: In a turn that ran no test, the references that are due and that no test cites.
    untested: tuple[str, ...] = ()
    #: The folders of the features whose files the turn edited.
    edited_features: frozenset[str] = frozenset()
    #: A line for the user on each change.
    receipt: tuple[str, ...] = ()
    weakened: bool = False
    #: A line for the user on each warning that the turn caused.
    warnings: tuple[str, ...] = ()
    #: The keys of all the warnings that stand now, if that is known.
    standing_warnings: frozenset[str] | None = None
    #: Sentences for the user on what was not checked.
    notes: tuple[str, ...] = ()
    #: The files that changed while the tests ran, so that a pass may not hold for them.
    unsettled: frozenset[str] = frozenset()
    #: The project could not be read, so nothing was compared.
    unreadable: bool = False
    #: The name under which the examined state is stored as a baseline.
    baseline_name: str | None = None
    red: RedState | None = None
    #: It stopped at the first failures, and looked at nothing else.
    is_early: bool = False

    def on(self, *grounds: Ground) -> list[Objection]:
        return [objection for objection in self.objections if objection.ground in grounds]


@frozen(kw_only=True)
class Start:
    """A project as it stood when a turn began."""

    snapshot: Snapshot
    #: None if the config could not be read.
    settings: Settings | None
    #: The name under which its baseline is stored. That is large, and most turns never need it.
    baseline_name: str
    git: GitState | None


@frozen(kw_only=True)
class Turn:
    """One user turn in one project."""

    #: None if it is not known.
    start: Start | None = None
    #: For a worktree that the turn entered later, the repository's history at the turn's start.
    began_in: GitState | None = None
    #: The agent was not allowed to edit when it began.
    read_only: bool = False
    #: It has begun, and its stop has had no last answer.
    is_open: bool = False
    blocks: int = 0
    #: The keys of the objections made so far.
    said: frozenset[str] = frozenset()
    #: The name of the baseline at each block.
    interim_baselines: tuple[str, ...] = ()
    #: What failed at each block.
    red_states: tuple[RedState, ...] = ()


@frozen(kw_only=True)
class Stop:
    """The last stop, by which the hook knows a second call for it."""

    tree_digest: str
    callers: frozenset[str]
    ended_at: float
    examination: Examination
    answer: HookAnswer


@frozen(kw_only=True)
class Progress:
    """How far one conversation has come in one project."""

    turn: Turn = Turn()
    last_stop: Stop | None = None
    #: The keys of the failures with which an earlier turn ended.
    given_up: frozenset[str] = frozenset()
    #: What was open when the last turn that ran tests ended.
    left_open: str | None = None
    asked_for_requirement: bool = False
    #: The folders of the features whose files this conversation edited.
    edited_features: frozenset[str] = frozenset()
    #: The folders of the unstarted features that it was asked about.
    asked_about: frozenset[str] = frozenset()
    #: The baseline of a turn that ended unreadable. Later turns are compared with it, until that succeeds.
    uncompared_baseline: str | None = None


@frozen(kw_only=True)
class Conversation:
    """An agent may work in several projects, and need not end its turn in the one where it began."""

    #: By each project's root.
    projects: Mapping[str, Progress] = field(factory=dict)
    #: The roots of the projects that the present turn began in.
    watched: tuple[str, ...] = ()
    #: The directory in which the turn began, if it lay in no project.
    began_outside: str | None = None
    turn_id: str = ""
