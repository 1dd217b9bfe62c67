"""The generic protocol: plain `shallnot hook stop`, for any harness that takes the flat JSON answer."""

from collections.abc import Iterator

from shallnot.api import Harness, hookimpl
from shallnot.api.harnesses import flat_answer, read_event


@hookimpl
def shallnot_harnesses() -> Iterator[Harness]:
    yield Harness(name="stop", title="any harness", read_event=read_event, write_answer=flat_answer)
