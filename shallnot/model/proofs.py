"""Whether a requirement's tests depend on the code."""

from enum import StrEnum

from attrs import frozen

from shallnot.model.base import Location
from shallnot.model.sources import SourceTest


class ProofState(StrEnum):
    """What came of proving a requirement."""

    PROVED = "proved"
    LOOSE = "loose"
    DETACHED = "detached"
    NOT_PROVED = "not_proved"

    @property
    def spelled(self) -> str:
        """As a sentence has it."""
        return self.replace("_", " ")


@frozen(kw_only=True)
class Proof:
    """Whether one requirement's tests depend on the code."""

    #: The ID of that requirement.
    requirement_id: str
    #: What came of it.
    state: ProofState
    #: What was seen, or why nothing was.
    fact: str
    #: The test that the fact is about.
    test: SourceTest | None = None
    #: The function that was broken.
    function: Location | None = None
    #: False if its runner's probe may only warn.
    may_block: bool = True
