"""What each format holds, and what holds for all of them."""

import json
import re
import subprocess

import jsonschema
import pytest
from ruamel.yaml import YAML

from tests.reports.samples import CONFIG, FORMATS, MARKUP, SESSIONS, Page, reports, weaken, write_sample
from tests.support.junit import case, junit
from tests.support.project import REPOSITORY
from tests.support.runners import spec
from tests.support.tools import installed

KINDS = ("sample", "verbose", "weakened", "hostile")


def schema(name):
    return json.loads((REPOSITORY / f"shallnot/schemas/{name}.json").read_text("utf-8"))


def rendered(markdown):
    """As GitHub's own parser renders it."""
    installed("markdown")
    extensions = [*("-e", name) for name in ("table", "autolink", "strikethrough", "tagfilter", "tasklist")]
    return Page(
        subprocess.check_output(["cmark-gfm", "--unsafe", *extensions], input=markdown, encoding="utf-8")
    )


@pytest.mark.parametrize("name", ["report", "config", "spec", "debt"])
def test_the_published_schemas_are_the_printed_ones(project, name):
    assert project.run("schema", name).json == schema(name)


@pytest.mark.verifies("REPORT-3~1")
@pytest.mark.parametrize("kind", KINDS)
def test_the_json_report_has_no_undocumented_field(request, kind):
    report = json.loads(request.getfixturevalue(kind)["json"])
    validator = jsonschema.Draft202012Validator(schema("report"))
    assert list(validator.iter_errors(report)) == []
    assert not validator.is_valid(report | {"more": 1})


def test_real_inputs_fit_their_schemas(project):
    write_sample(project)
    for name, text in {
        "config": CONFIG,
        "spec": SESSIONS,
        "debt": project.read("shallnot-debt.yaml"),
    }.items():
        validator, data = jsonschema.Draft202012Validator(schema(name)), YAML(typ="safe").load(text)
        assert validator.is_valid(data)
        assert not (validator.is_valid({"requirements": 1}))


@pytest.mark.verifies("REPORT-3~1")
@pytest.mark.parametrize("kind", KINDS)
def test_sarif_fits_the_official_schema(request, kind):
    official = json.loads((installed("sarif") / "schema.json").read_text("utf-8"))
    log = json.loads(request.getfixturevalue(kind)["sarif"])
    assert list(jsonschema.validators.validator_for(official)(official).iter_errors(log)) == []
    assert log["runs"][0]["results"]


def test_sarif_fingerprints_survive_a_move_of_lines(project, sample):
    def fingerprints(text):
        return [each["partialFingerprints"]["shallnot/v1"] for each in json.loads(text)["runs"][0]["results"]]

    write_sample(project).replace("specs/passwords.md", "# Passwords", "# Passwords\n\nMore.")
    found = fingerprints(sample["sarif"])
    assert fingerprints(reports(project)["sarif"]) == found
    assert len(set(found)) == len(found)


@pytest.mark.verifies("REPORT-1~1")
def test_users_text_stays_text(hostile):
    for name in FORMATS:
        assert not re.search("[\x1b\x9b\x07\u202e]", hostile[name]), name
        commands = [line for line in hostile[name].split("\n") if line.lstrip().startswith("::")]
        assert len(commands) == (len(json.loads(hostile["json"])["findings"]) if name == "github" else 0), (
            name
        )
    assert json.loads(hostile["json"])["requirements"][0]["statement"].startswith(MARKUP)
    markdown, page = rendered(hostile["markdown"]), Page(hostile["html"])
    assert MARKUP in markdown.text
    assert MARKUP in page.text
    assert {"img", "script", "a", "em"}.isdisjoint(markdown.tags)
    assert {len(row) for row in markdown.rows} == {0, 4}
    assert "img" not in page.tags
    assert page.tags.count("script") == 1


@pytest.mark.verifies("REPORT-2~1")
def test_every_format_is_the_same_across_runs_seeds_and_locales(project, weakened):
    weaken(write_sample(project))
    for seed, locale in enumerate(("C", "C.UTF-8", "tr_TR.ISO-8859-9")):
        env = {"PYTHONHASHSEED": str(seed), "LC_ALL": locale, "PYTHONCOERCECLOCALE": "0", "TZ": "Asia/Tokyo"}
        assert reports(project, "--since", "main", env=env) == weakened


def test_markdown_leads_with_what_was_weakened_and_then_what_blocks(weakened):
    text = weakened["markdown"]
    assert (
        text.index("FAIL")
        < text.index("### Changes")
        < text.index("### Blocking findings")
        < text.index("<details>")
    )
    assert "<del>12</del>" in text


def test_markdown_stays_within_githubs_limit(project):
    project.write({"a.md": spec(10_000), "r.xml": junit(case("a"))})
    text = project.run("check", "--specs", "a.md", "--results", "r.xml", "--format", "markdown").out
    assert len(text.encode()) < 2**20
    assert "of 10000 fit" in text


def test_annotations_start_at_the_repositorys_root_and_leave_out_what_is_folded(project):
    write_sample(project).commit()
    text = reports(project, cwd="tests")["github"]
    assert "::error file=specs/passwords.md,line=4,title=shallnot%3A uncovered_requirement::" in text
    assert "untagged" not in text
    assert "test_old" not in text
