"""What a project promises: its policy, requirements, tagged tests and debt."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from shallnot.model.findings import DebtEntry
from shallnot.model.settings import Settings
from shallnot.model.sources import Extractor, Helpers, SourceTest
from shallnot.model.specs import Background, Requirement, SpecFault, Superseded
lazy from shallnot.model.features import Feature


@frozen(kw_only=True)
class Sources:
    """The tests that one extractor found."""

    #: The extractor that read them.
    extractor: Extractor
    #: In file and line order.
    tests: tuple[SourceTest, ...]
    #: The helpers that may be called by those tests that have no assertion of their own.
    helpers: Helpers


@frozen(kw_only=True)
class Inventory:
    """One reading of a working tree or a commit."""

    #: The settings by which it was read.
    settings: Settings
    #: In file and line order. Of two declarations of one ID, only the first is here.
    requirements: tuple[Requirement, ...]
    #: The IDs whose coverage this run demands.
    focus: frozenset[str]
    #: The later declarations of an ID.
    duplicates: tuple[Requirement, ...] = ()
    #: The planned requirements that will replace one of those that stand.
    proposed: tuple[Requirement, ...] = ()
    #: Every requirement as its reader gave it. Empty in a project that plans nothing.
    declared: tuple[Requirement, ...] = ()
    #: The features and open changes, with their tasks.
    features: tuple[Feature, ...] = ()
    #: The retired items that name a successor.
    superseded: tuple[Superseded, ...] = ()
    #: The specs' text outside their requirements.
    backgrounds: tuple[Background, ...] = ()
    #: What looks like a requirement and was not read as one.
    faults: tuple[SpecFault, ...] = ()
    #: The tagged tests, by extractor.
    sources: tuple[Sources, ...] = ()
    #: The entries of the debt file, each under the ID that its requirement has now.
    debt: tuple[DebtEntry, ...] = ()
    #: The same entries in the same order, as the file has them.
    debt_as_written: tuple[DebtEntry, ...] = ()
    #: Where that file is, or would be. Empty in a run with no config.
    debt_file: str = ""
    #: The spec files that were read.
    spec_files: tuple[str, ...] = ()
    #: Those of them that `focus` names.
    focus_files: tuple[str, ...] = ()
    #: The folders and files that `tests` names.
    test_roots: tuple[str, ...] = ()
    #: The source files in them.
    source_files: tuple[str, ...] = ()
    #: The names of the plugins that took part.
    plugins: tuple[str, ...] = ()
    #: Why this is no whole reading: a path that matches nothing, no requirement, an empty focus.
    gaps: tuple[str, ...] = ()

    @property
    def tests(self) -> Iterator[SourceTest]:
        """Every tagged test."""
        for sources in self.sources:
            yield from sources.tests
