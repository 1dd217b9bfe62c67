"""What a check has to say."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import islice

from attrs import frozen

from shallnot.model.base import NoVerdictError

_MOST_OF_A_KIND = 10


class Health(StrEnum):
    """Only a fault makes `doctor` exit 1."""

    OK = "ok"
    #: It may be meant.
    NOTE = "note"
    FAULT = "fault"


@frozen(kw_only=True)
class Remark:
    """One line. Unless all is well, it ends with the fix."""

    health: Health
    text: str


def ok(text: str) -> Remark:
    return Remark(health=Health.OK, text=text)


def note(text: str) -> Remark:
    return Remark(health=Health.NOTE, text=text)


def fault(text: object) -> Remark:
    return Remark(health=Health.FAULT, text=str(text))


def serious_if(is_fault: bool, text: str) -> Remark:
    if is_fault:
        return fault(text)
    return note(text)


def guarded(remarks: Iterable[Remark]) -> Iterator[Remark]:
    """A refusal ends one check, and the others go on."""
    try:
        yield from remarks
    except NoVerdictError as error:
        yield fault(error)


def first_few(remarks: Iterable[Remark]) -> Iterator[Remark]:
    """The worst first, so that the count at the end hides no fault."""
    ordered = iter(sorted(remarks, key=lambda remark: -list(Health).index(remark.health)))
    yield from islice(ordered, _MOST_OF_A_KIND)
    if rest := list(ordered):
        yield Remark(health=rest[0].health, text=f"and {len(rest)} more")
