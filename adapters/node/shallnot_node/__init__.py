"""shallnot's adapter for `node --test`."""

import os
import re
from collections.abc import Iterator

from shallnot_javascript import SUFFIXES
from shallnot_javascript.tools import Tool, runner_of
lazy from shallnot.api import FAILING, Case, Outcome, Results, Runner, evolve, hookimpl
lazy from shallnot_javascript.results import short_names

TOOL = Tool(
    name="node",
    starts=r"(?:^|[\s/'])(?:node|tsx)\s(?:.*\s)?--test(?:\s|$)",
    program="node --test",
    module="node:test",
    # A script names its files. Left to itself, it would take those of another runner too.
    scripts=("test", "test*", "*"),
    results_suffix=".xml",
    options=(
        *("--test-reporter=spec", "--test-reporter-destination=stdout"),
        *("--test-reporter=junit", "--test-reporter-destination={path}"),
    ),
    # After the first file pattern, Node takes every option for a file.
    options_follow="--test",
    clashing=r"--test-reporter(?:-destination)?[= ]\S+",
    title_option="--test-name-pattern",
    # A subtest is only reached through the test around it.
    matched_title=0,
    dry_options=("--test-name-pattern=(?!)",),
)


def correct(results: Results) -> Results:
    """Node's XML does not name its producer, but only it gives each case the absolute path of a script."""
    files = {case.file for case in results.cases}
    if (
        results.producer
        or not files
        or not all(os.path.isabs(file) and file.endswith(SUFFIXES) for file in files)
    ):
        return results
    names = short_names(files)
    cases = tuple(_corrected(case, names[case.file]) for case in results.cases)
    # The headers count a todo that failed, and Node's exit code does not.
    has_todo = any(case.skip_type == "todo" for case in cases)
    return evolve(results, cases=cases, claims_failures=results.claims_failures and not has_todo)


def _corrected(case: Case, file_name: str) -> Case:
    groups = [*case.suite.parents, case.suite.name][1:]
    stands_for_its_file = not groups and case.file.endswith(case.name) and case.name.endswith(SUFFIXES)
    case = evolve(case, name=" > ".join((*groups, case.name)), classname=file_name)
    if case.message:
        # After the message, Node prints the whole error again, inside one of its own.
        case = evolve(case, message=re.split(r"\n\[?Error \[ERR_TEST_FAILURE\]", case.message)[0])
    if case.skip_type == "todo":
        return evolve(case, outcome=Outcome.SKIPPED, message="it is a todo")
    if not stands_for_its_file:
        return case
    if case.outcome in FAILING:
        return evolve(case, name=file_name, stops_others=True)
    message = "the file ran no test, or it ended the process before they were reported"
    return evolve(case, name=file_name, outcome=Outcome.NOT_RUN, message=message)


@hookimpl
def shallnot_runners() -> Iterator[Runner]:
    yield evolve(runner_of(TOOL), correct=correct)
