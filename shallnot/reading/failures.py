"""Finds the sources of failing tests, tagged or not, without parsing the files of all the others."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence

from shallnot.model.inventory import Inventory, Sources
from shallnot.model.results import FAILING, Case, Results
from shallnot.model.sources import Extractor
from shallnot.reading.context import ReadContext
from shallnot.reading.sources import read_sources


def read_failing_sources(
    context: ReadContext, inventory: Inventory, everything: Iterable[Results]
) -> tuple[Sources, ...]:
    """Every test of the files in which a failing one may stand."""
    failing = [case for results in everything for case in results.cases if case.outcome in FAILING]
    if not failing:
        return ()
    paths: set[str] = set()
    for extractor in context.plugins.extractors:
        if extractor.exact:
            paths |= _candidates(extractor, inventory, failing)
    return read_sources(context, sorted(paths), with_untagged=True)


def _candidates(extractor: Extractor, inventory: Inventory, failing: Sequence[Case]) -> set[str]:
    """The files that a result's place names, or else those in the folder that it names or in a test root."""
    by_name = defaultdict(list)
    by_folder = defaultdict(list)
    in_roots = []
    for path in inventory.source_files:
        if path.endswith(extractor.suffixes):
            folder, name = posixpath.split(path)
            by_name[name].append(path)
            by_name[name.partition(".")[0]].append(path)
            by_folder[posixpath.basename(folder)].append(path)
            if (folder or ".") in inventory.test_roots:
                in_roots.append(path)
    candidates = set()
    for place in {place for case in failing for _, place in extractor.identify(case) if place}:
        named = [*by_name[part] for part in place]
        candidates.update(named or by_folder[place[-1]] or in_roots)
    return candidates
