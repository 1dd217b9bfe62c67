"""The five hooks. Each yields named records, which the kernel calls on later."""

from __future__ import annotations

from collections.abc import Iterable

import pluggy

lazy from shallnot.model.harnesses import Harness
lazy from shallnot.model.report import Reporter
lazy from shallnot.model.results import ResultsReader
lazy from shallnot.model.runners import Runner
lazy from shallnot.model.specs import SpecReader

PROJECT = "shallnot"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def shallnot_spec_readers() -> Iterable[SpecReader]:
    """Yield the spec formats that this plugin reads."""
    return ()


@hookspec
def shallnot_runners() -> Iterable[Runner]:
    """Yield the test runners that this plugin knows."""
    return ()


@hookspec
def shallnot_results_readers() -> Iterable[ResultsReader]:
    """Yield the results formats that this plugin reads."""
    return ()


@hookspec
def shallnot_harnesses() -> Iterable[Harness]:
    """Yield the agent harnesses that this plugin installs hooks in and answers."""
    return ()


@hookspec
def shallnot_reporters() -> Iterable[Reporter]:
    """Yield the output formats that this plugin writes."""
    return ()
