"""What the tests in the source cite, ready to be matched with results."""

from collections.abc import Sequence
from functools import cached_property

from attrs import evolve

from shallnot.judge.citations import Citation, Citations
from shallnot.judge.matching import SourceTag, TagIndex
from shallnot.model.hollow import Hollowness
from shallnot.model.inventory import Sources
from shallnot.model.results import Case, Outcome
from shallnot.model.sources import Identity, Mark, SourceTest

#: Stands for whatever a test's results cite.
ANYTHING = Citation(ref="")


class SourceSet:
    """One extractor's tests."""

    def __init__(self, sources: Sources, citations: Citations) -> None:
        self._extractor = sources.extractor
        self._tests = sources.tests
        #: In the order of the tests. A test has one for each reference that it cites.
        self.tags: list[SourceTag] = []
        dynamic = []
        exact = sources.extractor.exact
        hollowness = Hollowness(sources.helpers)
        for test in sources.tests:
            hollow = hollowness.why(test)
            refs = set()
            for tag in test.tags:
                for citation in citations[tag.text]:
                    if citation.ref not in refs:
                        refs.add(citation.ref)
                        self.tags.append(SourceTag(test, citation, tag.line, hollow, exact))
            if test.dynamic:
                dynamic.append(SourceTag(test, ANYTHING, test.line, hollow, exact))
        self._written = TagIndex(self.tags)
        self._dynamic = TagIndex(dynamic)
        self._groups = [*_tags_of_groups(tag) for tag in self.tags if tag.test.group_titles]

    def citing(self, case: Case, ref: str, results_file: str) -> Sequence[SourceTag]:
        """The tag for `ref` on the test that gave this case, or else its tag that is built at run time."""
        for identity in self._extractor.identify(case):
            found = self._written.find(ref, identity, results_file)
            if self._groups:
                found = self._group_in_place_of(found, ref, identity, results_file) or found
            if not found:
                found = self._dynamic.find(ANYTHING.ref, identity, results_file)
            if found:
                return found
        return ()

    def _group_in_place_of(
        self, tests: Sequence[SourceTag], ref: str, identity: Identity, results_file: str
    ) -> Sequence[SourceTag]:
        """A group's title may fill the template of a test in it, so a title that fits to the letter wins."""
        title, _ = identity
        if tests and tests[0].test.title == title:
            return ()
        groups = self._group_index.find(ref, identity, results_file)
        if tests and groups and groups[0].test.title != title:
            return ()
        return groups

    def test_of(self, case: Case, results_file: str) -> SourceTest | None:
        """The one test that surely gave this case, whatever it cites."""
        if not self._extractor.exact:
            return None
        identities = list(self._extractor.identify(case))
        for title, place in identities:
            found = self._every_test.find(ANYTHING.ref, (title, place), results_file)
            # The rows of one test may be tagged one by one.
            if place and len({tag.test.id for tag in found}) == 1:
                return found[-1].test
        return None

    @cached_property
    def _group_index(self) -> TagIndex:
        return TagIndex(self._groups)

    @cached_property
    def _every_test(self) -> TagIndex:
        return TagIndex(SourceTag(test, ANYTHING, test.line, None, exact=True) for test in self._tests)


def _tags_of_groups(tag: SourceTag) -> list[SourceTag]:
    """Stand-ins that take the result of a group in which no test ran, and make no pass of it."""
    return [
        evolve(tag, test=evolve(tag.test, title=title, mark=Mark.TODO)) for title in tag.test.group_titles
    ]


def cited_by(
    case: Case, results_file: str, source_sets: Sequence[SourceSet], citations: Citations
) -> tuple[Citation, ...]:
    """What a result cites. A tag that it only printed needs its source's word for it."""
    cited = citations.of_case(case)
    if not case.tags_are_printed:
        return cited
    for source_set in source_sets:
        if case.outcome is not Outcome.PASSED and (test := source_set.test_of(case, results_file)):
            return citations.of_test(test)
        if confirmed := [each for each in cited if source_set.citing(case, each.ref, results_file)]:
            return tuple(confirmed)
    return ()
