"""Finds the test in the source behind each result, tagged or not."""

from collections.abc import Iterable, Sequence

from attrs import frozen

from shallnot.judge.citations import Citations
from shallnot.judge.outcomes import standing_outcomes
from shallnot.judge.source_tags import SourceSet, cited_by
from shallnot.model.inventory import Sources
from shallnot.model.results import FAILING, Case, Outcome, Results
from shallnot.model.sources import Extractor, Identity, SourceTest
from shallnot.model.tags import ids_cited_by


@frozen(kw_only=True)
class LocatedCase:
    """A result, and where it comes from."""

    case: Case
    #: None if its source was not found.
    test: SourceTest | None
    #: The IDs that it cites, or that the tests around it do.
    cited: frozenset[str]
    #: The cases of its subtests stand for it.
    is_parent: bool = False

    @property
    def ran(self) -> bool:
        return self.case.outcome is Outcome.PASSED or self.failed

    @property
    def failed(self) -> bool:
        return self.case.outcome in FAILING


def locate(
    everything: Iterable[Results], sources: Sequence[Sources], citations: Citations
) -> list[LocatedCase]:
    source_sets = [(SourceSet(each, citations), each.extractor) for each in sources]
    located = []
    for results in everything:
        found = [
            _find(case, results.path, source_sets, citations) for case in standing_outcomes(results.cases)
        ]
        located += _with_families(found)
    return located


def _find(
    case: Case, path: str, source_sets: Sequence[tuple[SourceSet, Extractor]], citations: Citations
) -> tuple[LocatedCase, list[Identity]]:
    """Also gives the identities of the case: its own, and then those of any tests around it."""
    cited = cited_by(case, path, [source_set for source_set, _ in source_sets], citations)
    ids = frozenset(citation.id for citation in cited if citation.id)
    for source_set, extractor in source_sets:
        tags = [*source_set.citing(case, citation.ref, path) for citation in cited]
        test = tags[0].test if tags else source_set.test_of(case, path)
        if test:
            # A test that crashes may lose its tag.
            if not ids and case.outcome in FAILING:
                ids = frozenset(ids_cited_by(test))
            return LocatedCase(case=case, test=test, cited=ids), list(extractor.identify(case))
    return LocatedCase(case=case, test=None, cited=ids), []


def _with_families(found: Sequence[tuple[LocatedCase, list[Identity]]]) -> list[LocatedCase]:
    by_identity = {identities[0]: located for located, identities in found if identities}
    ancestors = {
        id(located): [
            by_identity[each] for each in identities[1:] if by_identity.get(each, located) is not located
        ]
        for located, identities in found
    }
    # A parent that fails while its subtests pass has a failure of its own.
    parents = {
        id(parent)
        for located, _ in found
        for parent in ancestors[id(located)]
        if located.ran and (located.failed or not parent.failed)
    }
    return [
        LocatedCase(
            case=located.case,
            test=located.test,
            cited=located.cited.union(*(parent.cited for parent in ancestors[id(located)])),
            is_parent=id(located) in parents,
        )
        for located, _ in found
    ]
