"""The one reading of what a project promises."""

from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase

from attrs import evolve

from shallnot.files.paths import distinct, expand
from shallnot.model.base import NoVerdictError
from shallnot.model.inventory import Inventory
from shallnot.model.planning import has_plans, in_file_order, settle
from shallnot.model.settings import CONFIG_NAME, Settings
from shallnot.model.specs import Requirement, SpecFault
from shallnot.reading.context import ReadContext
from shallnot.reading.debt import debt_path, read_debt
from shallnot.reading.features import read_features
from shallnot.reading.sources import find_sources, read_sources
from shallnot.reading.specs import find_specs, read_specs
lazy from shallnot.model.debt import follow

NO_REQUIREMENT = "the specs declare no requirement; write one, such as `- REQ-1~1: THE SYSTEM SHALL ...`"


def read_inventory(context: ReadContext, settings: Settings) -> Inventory:
    """Reads whatever is there, and lists in `gaps` what is not. `require_whole` refuses those."""
    tree = context.tree
    matches = {pattern: find_specs(context, pattern) for pattern in (*settings.specs, *settings.focus)}
    formats = {**found for found in matches.values()}
    spec_files = {path: formats[path] for path in distinct(tree, formats)}
    by_reader = read_specs(context, spec_files, matches, settings.id_pattern)
    specs = [*found for found in by_reader.values()]
    features = [*read_features(context, reader, found) for reader, found in by_reader.items()]
    declared = in_file_order([*spec.requirements for spec in specs])
    requirements, duplicates = _first_declarations(declared)

    focused = {tree.real(path) for pattern in settings.focus for path in matches[pattern]}
    focus_files = [path for path in spec_files if focused and tree.real(path) in focused]
    focus = _focus(declared, set(focus_files), settings)

    roots = {pattern: expand(tree, pattern) for pattern in settings.tests}
    test_roots = distinct(tree, [*found for found in roots.values()])
    not_tests = {*spec_files, settings.config, debt_path(settings)}
    source_files = [path for path in find_sources(tree, test_roots, settings) if path not in not_tests]

    gaps = [f"{pattern}: no spec file is there" for pattern, found in matches.items() if not found]
    gaps += [f"{pattern}: there is no such test root" for pattern, found in roots.items() if not found]
    debt_file = read_debt(context, settings)
    debt = debt_file.debt
    if debt:
        debt = tuple(follow(debt, declared, debt_file.version))
    inventory = Inventory(
        settings=settings,
        requirements=requirements,
        focus=focus,
        duplicates=duplicates,
        superseded=tuple(*spec.superseded for spec in specs),
        backgrounds=tuple(*spec.backgrounds for spec in specs),
        faults=_standing_faults([*spec.faults for spec in specs], requirements),
        sources=read_sources(context, source_files),
        debt=debt,
        debt_as_written=debt_file.debt,
        debt_file=debt_path(settings),
        spec_files=tuple(spec_files),
        focus_files=tuple(focus_files),
        test_roots=tuple(test_roots),
        source_files=tuple(source_files),
        plugins=context.plugins.adapter_names,
        gaps=tuple(gaps or _gaps_in_focus(requirements, focus, settings)),
    )
    if has_plans(features, declared):
        return settle(evolve(inventory, declared=declared, features=tuple(features)))
    return inventory


def require_whole(inventory: Inventory) -> Inventory:
    """Refuses an inventory that a verdict must not rest on."""
    if not (inventory.settings.specs or inventory.settings.focus):
        raise NoVerdictError(
            f"no specs are given; pass --specs, or run `shallnot init` to write {CONFIG_NAME}"
        )
    if not inventory.gaps:
        return inventory
    causes = list(inventory.gaps)
    if not inventory.requirements:
        # What could not be read is likely the reason.
        causes += [f"{fault.location}: {fault.message}" for fault in inventory.faults[:10]]
    raise NoVerdictError("\n".join(causes))


def _first_declarations(
    declared: Sequence[Requirement],
) -> tuple[tuple[Requirement, ...], tuple[Requirement, ...]]:
    first: dict[str, Requirement] = {}
    later = []
    for requirement in declared:
        if requirement.id in first:
            later.append(requirement)
        else:
            first[requirement.id] = requirement
    return tuple(first.values()), tuple(later)


def _standing_faults(
    faults: Sequence[SpecFault], requirements: Sequence[Requirement]
) -> tuple[SpecFault, ...]:
    if not faults:
        return ()
    declared = {requirement.id.rpartition("/")[2] for requirement in requirements}
    return tuple(fault for fault in faults if fault.unless_declared not in declared)


def _focus(declared: Sequence[Requirement], files: Collection[str], settings: Settings) -> frozenset[str]:
    everything = not (settings.focus or settings.focus_ids)
    focus = set()
    for requirement in declared:
        by_file = not requirement.optional and (everything or requirement.location.file in files)
        if by_file or any(fnmatchcase(requirement.id, glob) for glob in settings.focus_ids):
            focus.add(requirement.id)
    focus.update([requirement.id for requirement in declared if requirement.former_id in focus])
    return frozenset(focus)


def _gaps_in_focus(
    requirements: Sequence[Requirement], focus: Collection[str], settings: Settings
) -> Iterator[str]:
    if not requirements:
        yield NO_REQUIREMENT
        return
    for glob in settings.focus_ids:
        if not any(fnmatchcase(name, glob) for name in focus):
            yield f"the focus {glob} selects no requirement; `shallnot list` prints the IDs"
    if not (focus or settings.focus_ids):
        yield "the focus selects no requirement; name some with `focus` or `focus_ids`"
