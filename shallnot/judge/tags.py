"""The findings about tags, and about tagged tests that cannot fail."""

import posixpath
from collections import defaultdict
from itertools import chain

from shallnot.judge.binding import Binding
from shallnot.judge.citations import Citation
from shallnot.judge.ledger import Ledger, cite_result, cite_source, debt_entry, location_of
from shallnot.judge.matching import SourceTag
from shallnot.model.base import Location
from shallnot.model.findings import Category, CitedTest
from shallnot.model.inventory import Inventory
from shallnot.model.report import BoundTest
from shallnot.model.sources import Flaw, Mark, SourceTest
from shallnot.model.tags import ids_cited_by

_REMOVE_THE_MARK = "remove the mark, and make the test pass"


def check_defects(binding: Binding, ledger: Ledger) -> None:
    """Raises each defective tag once: at its source line if that is known, otherwise at its results file."""

    def add(
        citation: Citation, location: Location, test: CitedTest | None = None, *, sure: bool = True
    ) -> None:
        if citation.defect:
            problem, fix = binding.citations.explain(citation)
            ledger.add(
                citation.defect, problem, location, fix=fix, requirement_id=citation.id, test=test, sure=sure
            )

    in_results = {citation.ref for citation, _ in binding.unsourced}
    defective = [tag for tag in binding.written_tags if tag.citation.defect]
    # Those that a result carried come last, and so stand where a line is reported twice.
    for tag in sorted(defective, key=lambda tag: tag.carried):
        sure = tag.exact or tag.carried or tag.citation.ref in in_results
        add(tag.citation, Location(file=tag.test.file, line=tag.line), sure=sure)
    for tag in binding.dynamic_tags:
        add(tag.citation, Location(file=tag.test.file, line=tag.line))
    in_source = {tag.citation.ref for tag in defective}
    for citation, test in reversed(binding.unsourced):
        if citation.defect and citation.ref not in in_source:
            add(citation, location_of(test), cite_result(test))


def check_against_results(inventory: Inventory, binding: Binding, ledger: Ledger) -> None:
    """Raises the tags that stand on one side only: in the source, or in the results."""
    for tag in binding.without_result:
        ledger.add(
            Category.TAG_NOT_IN_RESULTS,
            f"test {tag.test.name} cites {tag.citation.ref}, but no result of it does",
            Location(file=tag.test.file, line=tag.line),
            fix=tag.test.advice or "check that the test command runs it",
            requirement_id=tag.citation.id,
            test=cite_source(tag.test),
        )
    if not (inventory.test_roots and binding.unsourced):
        return
    written = {tag.citation.ref for tag in binding.written_tags}
    for citation, test in reversed(binding.unsourced):
        if not citation.defect and citation.ref not in written:
            ledger.add(
                Category.TAG_NOT_IN_SOURCE,
                f"results cite {citation.ref}, but no test root holds that tag",
                location_of(test),
                fix="run the tests again, or add the test's folder to `tests`",
                requirement_id=citation.id,
                test=cite_result(test),
            )


def check_hollow(binding: Binding, ledger: Ledger) -> None:
    """Raises the tests whose source shows that they cannot fail, and those that their results give away."""
    tags_by_test: dict[SourceTest, list[SourceTag]] = defaultdict(list)
    for tag in chain(binding.written_tags, binding.dynamic_tags):
        if tag.hollow and not tag.citation.defect:
            tags_by_test[tag.test].append(tag)
    for test, tags in tags_by_test.items():
        _raise_hollow_source(test, tags, ledger)
    for bound in chain.from_iterable(binding.tests.values()):
        if bound.case.expected_to_fail and bound.source not in tags_by_test:
            _raise_expected_failure(bound, binding, ledger)


def check_unread(inventory: Inventory, ledger: Ledger) -> None:
    for test in inventory.tests:
        if test.is_unread and not test.waiver:
            ledger.add(
                Category.UNREAD_TEST,
                f"test {test.name} {Flaw.UNREADABLE.value}, so it may be hollow",
                Location(file=test.file, line=test.line),
                requirement_id=next(iter(ids_cited_by(test)), ""),
                test=cite_source(test),
            )


def _raise_hollow_source(test: SourceTest, tags: list[SourceTag], ledger: Ledger) -> None:
    refs = ", ".join(dict.fromkeys(tag.citation.ref for tag in tags))
    fix = "assert what the statement demands"
    if test.mark is Mark.EXPECTED_TO_FAIL:
        fix = _REMOVE_THE_MARK
    # The file's name alone, since its path depends on the working directory.
    label = f"{posixpath.basename(test.file)} › {test.name}"
    ledger.add(
        Category.HOLLOW_TEST,
        f"test {test.name} {tags[0].hollow}, so it cannot verify {refs}",
        Location(file=test.file, line=test.line),
        fix=fix,
        requirement_id=tags[0].citation.id,
        test=cite_source(test),
        debt_entries=tuple(debt_entry(Category.HOLLOW_TEST, tag.citation.requirement, label) for tag in tags),
    )


def _raise_expected_failure(test: BoundTest, binding: Binding, ledger: Ledger) -> None:
    label = test.case.label
    cited = [citation for citation in binding.citations.of_case(test.case) if not citation.defect]
    ledger.add(
        Category.HOLLOW_TEST,
        f"test {label} is marked as expected to fail",
        location_of(test),
        fix=_REMOVE_THE_MARK,
        requirement_id=next((citation.id for citation in cited), ""),
        test=cite_result(test),
        debt_entries=tuple(
            debt_entry(Category.HOLLOW_TEST, citation.requirement, label) for citation in cited
        ),
    )
