"""What holds for any input. The examples are drawn from a fixed seed."""

import contextlib
import io
import tempfile
import textwrap
from pathlib import Path, PurePosixPath

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from shallnot.api import (
    Case,
    Extractor,
    Inventory,
    NoVerdictError,
    Outcome,
    Results,
    Settings,
    SourceTest,
    SpecFile,
    Tag,
    evolve,
    read_markdown,
)
from shallnot.cli import main
from shallnot.judge.verdict import judge
from shallnot.model.evidence import Evidence
from shallnot.model.inventory import Sources
from shallnot.model.settings import DEFAULT_ID_PATTERN
from tests.support.fuzzing import READERS, mutations
from tests.support.runners import spec

seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)
WORDS = st.lists(
    st.sampled_from(["the", "`code`", "**bold**", "see REQ-9", "é", "12", "a-b", "UTF-8", "it,"]), max_size=25
)
CASES = st.lists(
    st.builds(
        Case,
        name=st.sampled_from(
            ["a", "b [verifies REQ-1~1]", "c [verifies REQ-2~1]", "d [verifies REQ-1~1, REQ-2~1]"]
        ),
        outcome=st.sampled_from([Outcome.PASSED] * 5 + list(Outcome)),
    ),
    max_size=6,
)
PLACES = st.lists(st.sampled_from("ab"), max_size=3).map(tuple)


def requirements(text):
    file = SpecFile(
        path="a.md", place=PurePosixPath("/a.md"), text=text, id_pattern=DEFAULT_ID_PATTERN, named=True
    )
    return read_markdown(file).requirements


def passes(cases):
    inventory = Inventory(
        settings=Settings(), requirements=requirements(spec(2)), focus=frozenset({"REQ-1", "REQ-2"})
    )
    return judge(inventory, Evidence(results=(Results(path="r.xml", cases=tuple(cases)),))).verdict == "pass"


def source_of_result(places, place):
    """The file that a result at `place` is put down to, of namesakes at `places`."""
    tags = (Tag(text="REQ-1~1", line=1),)
    tests = [
        SourceTest(name="a", file=str(n), line=1, tags=tags, title="a", place=each)
        for n, each in enumerate(places)
    ]
    extractor = Extractor(name="any", suffixes=(), extract=lambda _: None, identify=lambda _: [("a", place)])
    inventory = Inventory(
        settings=Settings(),
        requirements=requirements(spec(1)),
        focus=frozenset(),
        sources=(Sources(extractor=extractor, tests=tuple(tests), helpers={}),),
    )
    case = Case(name="a [verifies REQ-1~1]", outcome=Outcome.PASSED)
    [row] = judge(inventory, Evidence(results=(Results(path="r.xml", cases=(case,)),))).rows
    return next(test.source_file for test in row.tests if test.results_file)


@seeded
@given(st.lists(PLACES, max_size=4), PLACES.filter(bool), st.sampled_from([(), ("",)]))
@example([("a", "a"), ()], ("b", "a"), ())
@example([("a", "b", "a"), ("a",)], ("b", "b", "a"), ())
def test_a_result_finds_its_source_however_many_namesakes_lie_elsewhere(places, place, start):
    crowded = [*places, *[("elsewhere",)] * 5]
    assert source_of_result(crowded, start + place) == source_of_result(places, start + place)


@seeded
@given(st.lists(WORDS, min_size=1, max_size=4), st.integers(20, 70), st.randoms())
def test_rewrapping_and_reordering_leave_the_requirements_as_they_are(statements, width, chance):
    items = [f"- **REQ-{n}~1**: It SHALL {' '.join(words)} end." for n, words in enumerate(statements, 1)]
    expected = {each.ref: each.text for each in requirements("\n".join(items))}
    chance.shuffle(items)
    wrapped = (textwrap.fill(each, width, subsequent_indent="  ", break_on_hyphens=False) for each in items)
    assert {each.ref: each.text for each in requirements("\n".join(wrapped))} == expected
    assert len(expected) == len(items)


@pytest.mark.verifies("GATE-2~1")
@seeded
@given(CASES, st.randoms())
def test_order_never_matters_and_a_worse_run_never_passes_where_a_better_one_failed(cases, chance):
    verdict = passes(cases)
    assert passes(chance.sample(cases, len(cases))) == verdict
    for at, each in enumerate(cases):
        assert not passes([*cases[:at], evolve(each, outcome=Outcome.FAILED), *cases[at + 1 :]])
        if each.outcome is Outcome.PASSED:
            assert verdict or not passes(cases[:at] + cases[at + 1 :])


@pytest.mark.verifies("GATE-4~1")
@pytest.mark.parametrize("name", READERS)
def test_any_bytes_end_in_a_reading_or_a_clean_refusal(name):
    read, sample = READERS[name]
    assert read(sample)
    for data in mutations(sample, count=300, seed=0):
        with contextlib.suppress(NoVerdictError):
            read(data)


@pytest.mark.verifies("INIT-2~1")
@settings(seeded, max_examples=15)
@given(
    st.dictionaries(
        st.sampled_from(["AGENTS.md", "CLAUDE.md", ".gitignore"]), st.text("a#`\n\r <é", max_size=30)
    )
)
def test_init_twice_is_init_once_and_keeps_what_was_there(files):
    output = io.TextIOWrapper(io.BytesIO())
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(output):
        for name, text in files.items():
            Path(folder, name).write_bytes(text.encode())
        assert main(["init"], folder) == 0
        assert main(["init", "--check"], folder) == 0
        assert all(text.encode() in Path(folder, name).read_bytes() for name, text in files.items())
