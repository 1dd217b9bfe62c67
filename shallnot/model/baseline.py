"""What was promised earlier, and the terms on which the present is compared with it."""

from attrs import frozen

from shallnot.model.features import Feature
from shallnot.model.findings import Change, DebtEntry
from shallnot.model.hollow import Hollowness
from shallnot.model.inventory import Inventory
from shallnot.model.settings import Settings
from shallnot.model.sources import SourceTest, TestId
from shallnot.model.specs import Background, Requirement, SpecFault


@frozen(kw_only=True)
class Baseline:
    """The part of an inventory that a later one is compared with. It is plain data, so it can be stored."""

    settings: Settings
    requirements: tuple[Requirement, ...] = ()
    proposed: tuple[Requirement, ...] = ()
    features: tuple[Feature, ...] = ()
    backgrounds: tuple[Background, ...] = ()
    focus: frozenset[str] = frozenset()
    tests: tuple[SourceTest, ...] = ()
    #: The tests that cannot fail.
    hollow: frozenset[TestId] = frozenset()
    #: The files that only the language-neutral scan read.
    scanned_files: frozenset[str] = frozenset()
    debt: tuple[DebtEntry, ...] = ()
    debt_as_written: tuple[DebtEntry, ...] = ()
    spec_files: tuple[str, ...] = ()
    faults: tuple[SpecFault, ...] = ()
    plugins: tuple[str, ...] = ()
    #: The roots outside the repository, and the files that could not be read.
    not_compared: tuple[str, ...] = ()


@frozen(kw_only=True)
class Edits:
    """The files that differ from the baseline's."""

    paths: frozenset[str]
    #: Those that are code or tests, unless they are specs or lie in a feature's folder.
    code: frozenset[str]


@frozen(kw_only=True)
class Comparison:
    """A baseline, and how to compare the present with it."""

    baseline: Baseline
    #: The ref, for people.
    name: str = ""
    #: Later baselines, which show what a turn wrote and then took back.
    interim: tuple[Baseline, ...] = ()
    #: False if there was no config to weaken.
    had_config: bool = True
    #: The config is gone, so this run is made with the earlier one.
    config_gone: bool = False
    #: The earlier settings' paths that match nothing now.
    vanished: frozenset[str] = frozenset()
    #: None if they are not known, and then code is taken to be among them.
    edits: Edits | None = None
    #: A feature has started if its files were edited beside code.
    edits_start_features: bool = False
    #: Globs for the IDs, categories or files whose changes a reviewer accepts. Those are lowered to info.
    accepted: tuple[str, ...] = ()
    #: The subject and the sides of each change that a reviewer accepted in an earlier run.
    accepted_before: frozenset[tuple[str, Change]] = frozenset()


def baseline_of(inventory: Inventory) -> Baseline:
    hollow: set[TestId] = set()
    scanned_files: set[str] = set()
    for sources in inventory.sources:
        hollowness = Hollowness(sources.helpers)
        hollow.update(test.id for test in sources.tests if hollowness.why(test))
        if not sources.extractor.exact:
            scanned_files.update(test.file for test in sources.tests)
    return Baseline(
        settings=inventory.settings,
        requirements=inventory.requirements,
        proposed=inventory.proposed,
        features=inventory.features,
        backgrounds=inventory.backgrounds,
        focus=inventory.focus,
        tests=tuple(inventory.tests),
        hollow=frozenset(hollow),
        scanned_files=frozenset(scanned_files),
        debt=inventory.debt,
        debt_as_written=inventory.debt_as_written,
        spec_files=inventory.spec_files,
        faults=inventory.faults,
        plugins=inventory.plugins,
    )
