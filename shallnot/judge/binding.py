"""The join: which results, and which tests in the source, stand for each requirement."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from attrs import evolve

from shallnot.judge.citations import Citation, Citations
from shallnot.judge.matching import SourceTag
from shallnot.judge.outcomes import standing_outcomes
from shallnot.judge.source_tags import ANYTHING, SourceSet, cited_by
from shallnot.model.evidence import Evidence
from shallnot.model.findings import Category
from shallnot.model.inventory import Inventory
from shallnot.model.report import BoundTest
from shallnot.model.results import FAILING, Case, Outcome, Results
from shallnot.model.sources import Mark, SourceTest, TestId


class Binding:
    """Every result, sorted by what it cites, and every tag in the source, by whether a result carried it."""

    def __init__(self, inventory: Inventory, evidence: Evidence) -> None:
        self.citations = Citations(inventory)
        self.source_sets = [SourceSet(sources, self.citations) for sources in inventory.sources]
        self._failing_sets = [SourceSet(sources, self.citations) for sources in evidence.failing_sources]
        #: The results that cite each requirement at its present revision, by ID.
        self.tests: dict[str, list[BoundTest]] = defaultdict(list)
        #: The citations in results that match no test in the source.
        self.unsourced: list[tuple[Citation, BoundTest]] = []
        #: What the tags that are built at run time turned out to cite.
        self.dynamic_tags: list[SourceTag] = []
        #: Each result that failed, with what it cites.
        self.failing: list[tuple[BoundTest, tuple[Citation, ...]]] = []
        #: By their results file.
        self.untagged: dict[str, list[Case]] = {}
        self.total = 0
        self.bound = 0
        self._weakest_namesakes: dict[tuple[SourceTag, SourceTag, int], SourceTag] = {}
        for results in evidence.results:
            self._add_file(results)
        self.written_tags = [*source_set.tags for source_set in self.source_sets]
        #: The valid tags in the source that no result carried.
        self.without_result = [tag for tag in self.written_tags if not (tag.carried or tag.citation.defect)]
        #: The same, for the live tests that this run leaves to CI.
        self.left_to_ci: list[SourceTag] = []
        if evidence.left_to_ci:
            self._leave_to_ci(evidence.left_to_ci)
        if evidence.only is not None:
            self.without_result = [tag for tag in self.without_result if tag.citation.id in evidence.only]

    def _leave_to_ci(self, files: Collection[str]) -> None:
        missing, self.without_result = self.without_result, []
        for tag in missing:
            is_live = tag.test.mark in (Mark.LIVE, Mark.CONDITIONAL) and not tag.hollow
            (self.left_to_ci if is_live and tag.test.file in files else self.without_result).append(tag)

    def unrun_tests(self) -> set[TestId]:
        """The tagged tests that gave no result, under any of their tags."""
        unrun = {tag.test.id for tag in self.without_result}
        if unrun:
            unrun -= {tag.test.id for tag in self.written_tags if tag.carried}
        return unrun

    def conditional_tests_that_ran(self) -> set[TestId]:
        """The tagged tests that may skip themselves, and of which no case did."""
        ran, skipped = set(), set()
        for test in (*tests for tests in self.tests.values()):
            if test.source and test.source.mark is Mark.CONDITIONAL:
                if test.outcome in FAILING or (test.outcome is Outcome.PASSED and not test.hollow):
                    ran.add(test.source.id)
                else:
                    skipped.add(test.source.id)
        return ran - skipped

    def _add_file(self, results: Results) -> None:
        path = results.path
        untagged = self.untagged[path] = []
        self.total += len(results.cases)
        for case in standing_outcomes(results.cases):
            cited = cited_by(case, path, self.source_sets, self.citations)
            if not cited:
                untagged.append(case)
            elif cited[0].defect is None or _any_well_formed(cited):
                self.bound += 1
            if case.outcome in FAILING:
                cited = self._add_failure(case, cited, path)
            for citation in cited:
                bound = self._bind(case, citation, path)
                if not citation.defect:
                    self.tests[citation.id].append(bound)

    def _add_failure(self, case: Case, cited: tuple[Citation, ...], path: str) -> tuple[Citation, ...]:
        """Places a failure in its source, and gives what it counts against."""
        test = _source_of(case, path, self._failing_sets) or _source_of(case, path, self.source_sets)
        failure = BoundTest(case=case, results_file=path)
        if test:
            failure = evolve(failure, source=test, source_line=test.line)
            # A test that crashes may lose its tag. Its failure still counts against what its source cites.
            cited = cited or self.citations.of_test(test)
        self.failing.append((failure, cited))
        return cited

    def _bind(self, case: Case, citation: Citation, path: str) -> BoundTest:
        for source_set in self.source_sets:
            if namesakes := source_set.citing(case, citation.ref, path):
                return self._bind_to_source(case, citation, path, namesakes)
        bound = BoundTest(case=case, results_file=path, hollow=case.expected_to_fail)
        self.unsourced.append((citation, bound))
        return bound

    def _bind_to_source(
        self, case: Case, citation: Citation, path: str, namesakes: Sequence[SourceTag]
    ) -> BoundTest:
        first = weakest = namesakes[0]
        first.carried = True
        if first.citation is ANYTHING:
            self.dynamic_tags.append(evolve(first, citation=citation))
        if len(namesakes) > 1:
            weakest = self._weakest_of(namesakes)
        if weakest.test.mark is Mark.TODO and case.outcome is Outcome.PASSED:
            case = evolve(case, outcome=Outcome.SKIPPED, message="it is a todo")
        return BoundTest(
            case=case,
            results_file=path,
            source=first.test,
            source_line=first.line,
            hollow=case.expected_to_fail or bool(weakest.hollow),
        )

    def _weakest_of(self, namesakes: Sequence[SourceTag]) -> SourceTag:
        """Notes a result for them all, once for each group, and gives one that voids its pass if any does."""
        group = namesakes[0], namesakes[-1], len(namesakes)
        if group not in self._weakest_namesakes:
            for tag in namesakes:
                tag.carried = True
            doubtful = (tag for tag in namesakes if tag.hollow or tag.test.mark is Mark.TODO)
            self._weakest_namesakes[group] = next(doubtful, namesakes[0])
        return self._weakest_namesakes[group]


def _any_well_formed(cited: Sequence[Citation]) -> bool:
    return any(citation.defect is not Category.MALFORMED_TAG for citation in cited)


def _source_of(case: Case, path: str, source_sets: Sequence[SourceSet]) -> SourceTest | None:
    for source_set in source_sets:
        if test := source_set.test_of(case, path):
            return test
    return None
