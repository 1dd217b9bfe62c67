"""Discovery, through real entry points."""

import pytest

HEAD = "from shallnot.api import Reporter, hookimpl\n@hookimpl\n"
YIELDS = HEAD + "def shallnot_reporters(): yield Reporter(name='{}', render=lambda report, _: report.verdict)"


def with_plugin(project, source, name="extra"):
    project.environment["PYTHONPATH"] = str(project.root / "../site")
    return project.write(
        {
            "../site/extra.py": source,
            "../site/their_package-1.dist-info/METADATA": "Name: their-package\nVersion: 1\n",
            "../site/their_package-1.dist-info/entry_points.txt": f"[shallnot]\n{name} = extra\n",
        }
    )


def test_a_third_partys_plugin_is_found(green):
    assert with_plugin(green, YIELDS.format("word")).run("check", "--format", "word").out == "pass"


@pytest.mark.verifies("PLUGIN-1~1")
@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("import nowhere", "extra"),
        ("raise SystemExit(0)", "extra"),
        (HEAD + "def shallnot_reporter(): pass", "extra"),
        (HEAD + "def shallnot_reporters(): yield 1", "extra"),
        (YIELDS.format("json"), "extra"),
        ("", "pytest"),
    ],
)
def test_a_broken_or_ambiguous_plugin_is_named(green, source, name):
    assert "their-package" in with_plugin(green, source, name).check().refusal
    assert "their-package" in green.run("doctor").out


RUNNER = """
from shallnot.api import Extractor, Runner, SourceTest, hookimpl, tags_in

def extract(file):
    tags = tags_in("[verifies REQ-1~1]", 1)
    return [SourceTest(name="theirs", file=file.path, line=1, tags=tags, title="theirs")] * {count}

@hookimpl
def shallnot_runners():
    extractor = Extractor(name="a-first", suffixes=(".py",), extract=extract, identify=lambda case: [])
    yield Runner(name="theirs", extractor=extractor, tag_form="{{ref}}")
"""


@pytest.mark.verifies("PLUGIN-1~1")
def test_two_extractors_that_find_tests_in_one_file_are_refused(green):
    refusal = with_plugin(green, RUNNER.format(count=1)).check().refusal
    assert "tests/test_a.py: the extractors python and a-first both find tests in it" in refusal


def test_an_extractor_that_finds_nothing_hides_no_hollow_test(green):
    green.replace("tests/test_a.py", "assert ", "")
    assert "hollow_test" in with_plugin(green, RUNNER.format(count=0)).check().blocking


@pytest.mark.verifies("GATE-7~1")
def test_the_cache_does_not_outlive_a_change_to_a_plugins_code(green):
    assert with_plugin(green, RUNNER.format(count=0)).check().code == 0
    green.write({"../site/extra.py": RUNNER.format(count="(1)")})
    assert "both find tests" in green.check().refusal


def test_a_crash_is_exit_2(green):
    run = with_plugin(green, YIELDS.format("word").replace("report.verdict", "1 / 0")).run(
        "check", "--format", "word"
    )
    assert run.code == 2
    assert run.out == ""
    assert "crashed in extra:3" in run.err
    assert "Traceback" not in run.err
