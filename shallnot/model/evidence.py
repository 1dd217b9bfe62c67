"""What a plan brings to the judge."""

from __future__ import annotations

from attrs import frozen

from shallnot.model.inventory import Sources
from shallnot.model.results import Results
lazy from shallnot.model.proofs import Proof
lazy from shallnot.model.replay import Replay


@frozen(kw_only=True)
class Exit:
    """How one test command ended, and the results files that it wrote."""

    command: str
    code: int
    files: tuple[str, ...]
    #: By its code, the runner says only that there is no test.
    found_no_test: bool = False


@frozen(kw_only=True)
class Evidence:
    """What the tests showed."""

    results: tuple[Results, ...] = ()
    exits: tuple[Exit, ...] = ()
    #: All the tests, untagged ones too, of the files in which a failing test may stand.
    failing_sources: tuple[Sources, ...] = ()
    #: How long the commands ran, if that is known.
    seconds: float = 0
    #: The files whose tests this run leaves to CI.
    left_to_ci: frozenset[str] = frozenset()
    #: For a run of only some tests, the IDs of the requirements that it speaks for.
    only: frozenset[str] | None = None
    #: None in a run that compares with nothing.
    replay: Replay | None = None
    proofs: tuple[Proof, ...] = ()
