"""Whether the results files that are there can be read, and what they hold."""

from collections import Counter
from collections.abc import Iterator, Sequence

from shallnot.doctor.remarks import Remark, fault, first_few, guarded, note, ok, serious_if
from shallnot.judge.citations import tag_texts_of
from shallnot.model.results import Outcome, Results
from shallnot.model.text import plural
from shallnot.reading.results import ResultsFiles


def check_results(files: ResultsFiles, patterns: Sequence[str], *, asked_for: bool) -> Iterator[Remark]:
    """A file that the user `asked_for` must be there. Those of the config may be yet to come."""
    for pattern in patterns:
        paths = files.find(pattern)
        if not paths:
            yield serious_if(asked_for, f"{pattern}: no results are there; run `shallnot gate`")
        yield from first_few(*guarded(_check_file(files, path, named=path == pattern)) for path in paths)


def _check_file(files: ResultsFiles, path: str, *, named: bool) -> Iterator[Remark]:
    results = files.read(path, named=named)
    if results is None:
        yield note(f"{path}: holds no test results, and is passed over")
    elif departures := files.explain(path):
        yield from map(fault, departures)
    else:
        yield _summary(results)


def _summary(results: Results) -> Remark:
    if not results.cases:
        return note(f"{results.path}: holds no test case; check that the command finds the tests")
    tagged = sum(bool(tag_texts_of(case)) for case in results.cases)
    counts = Counter(case.outcome for case in results.cases)
    outcomes = [f"{counts[outcome]} {outcome.replace('_', ' ')}" for outcome in Outcome if counts[outcome]]
    return ok(
        f"{results.path}: {plural(len(results.cases), 'test')} ({', '.join(outcomes)}), {tagged} tagged"
    )
