"""nextest's XML. The tags stand in each test's output, which the general reader of JUnit XML passes over."""

from typing import BinaryIO
from xml.etree import ElementTree

from shallnot.api import Case, NoVerdictError, Outcome, Results, Suite
from shallnot_rust.libtest import failure_in, printed_tags

_OUTCOMES = {"error": Outcome.ERRORED, "failure": Outcome.FAILED, "skipped": Outcome.SKIPPED}


def read(file: BinaryIO, path: str) -> Results:
    cases = []
    try:
        for _, element in ElementTree.iterparse(file):
            if element.tag == "testcase":
                cases.append(_case(element))
                element.clear()
    except ElementTree.ParseError as error:
        raise NoVerdictError(
            f"not well-formed XML ({error}); if it was cut short, run the tests again", path
        ) from None
    return Results(path=path, cases=tuple(cases), producer="nextest")


def _case(element: ElementTree.Element) -> Case:
    outcome, message = Outcome.PASSED, ""
    for name, other in _OUTCOMES.items():
        if (child := element.find(name)) is not None:
            outcome, message = other, failure_in(child.text or child.get("type", ""))
            break
    # Such as `shop` for a library, `shop::orders` for tests/orders.rs and `shop::bin/cli` for a program.
    package, _, target = element.get("classname", "").partition("::")
    program = f"src/lib.rs ({package})"
    if target and target != f"bin/{package}":
        program = f"{target}.rs ({package})"
    elif target:
        program = f"src/main.rs ({package})"
    return Case(
        name=element.get("name", ""),
        classname=program,
        suite=Suite(name=program),
        outcome=outcome,
        message=message,
        properties=printed_tags(element.findtext("system-out", "")),
        tags_are_printed=True,
        flaky=any(child.tag.startswith("flaky") for child in element),
    )
