"""Each real runner, in a project that `init` alone has set up."""

import shutil

import pytest

from shallnot.testing import check_runner
from tests.support.runners import LANGUAGES, equipped, place_of, prepare

pytestmark = pytest.mark.slow


@pytest.mark.verifies("RUN-1~1", "INIT-1~1", "PLUGIN-3~1")
@pytest.mark.parametrize(
    ("runner", "release"),
    [*((name, "current") for name in LANGUAGES), ("jest", "previous"), ("vitest", "previous")],
)
def test_each_state_is_seen_at_its_line(project, runner, release):
    language = LANGUAGES[runner]
    file, write, (other_file, other_head) = language.file, language.write, language.unrun
    tests = (
        write("passes", "REQ-1~1"),
        write("fails", "REQ-2~1", language.fails),
        write("skips", "REQ-3~1", skipped=True),
        write("stale", "REQ-5~2"),
        write("orphan", "REQ-99~1"),
        write("hollow", "REQ-6~1", ""),
    )
    prepare(project, runner, release=release)
    unrun = language.source(write("unrun", "REQ-4~1"), head=other_head)
    run = equipped(project, {file: language.source(*tests), other_file: unrun}, 6).gate()
    states = ["covered", "failed", "skipped", "not_run", "uncovered", "uncovered"]
    assert list(run.coverage.values()) == states, run.err
    sources = [each["tests"][0]["source"] for each in run.json["requirements"][:4]]
    assert [f"{each['file']}:{each['line']}" for each in sources] == [
        *(place_of(project, file, f"REQ-{number}~") for number in (1, 2, 3)),
        place_of(project, other_file, "REQ-4~"),
    ]
    assert run.places("revision_mismatch") == [place_of(project, file, "REQ-5~")]
    assert run.places("orphan_tag") == [place_of(project, file, "REQ-99~")]
    assert run.places("hollow_test") == [place_of(project, file, "REQ-6~")]
    assert project.run("init", "--hooks", "none", "--check").code == 0
    [results] = run.json["run"]["results_files"]
    sources = {file: language.source(*tests[:3])}
    adapter = "junit" if runner.startswith(("maven", "gradle")) else runner
    check_runner(
        adapter, sources, project.root / results, dict(zip(("REQ-1", "REQ-2", "REQ-3"), states, strict=False))
    )


@pytest.mark.verifies("RUN-2~1")
def test_four_languages_give_one_verdict_also_from_shards(project):
    runners, files = ("pytest", "vitest", "go", "maven"), {"pytest/pytest.ini": ""}
    scoped = ["001-sums/FR-001~1", "albums/1.1~1", "sign-in/lockout~1"]
    for number, runner in enumerate(runners, 1):
        language = LANGUAGES[runner]
        prepare(project, runner, runner)
        test = language.write("works", ", ".join([f"REQ-{number}~1", *scoped]))
        files[f"{runner}/{language.file}"] = language.source(test)
    files |= {
        ".specify/memory/constitution.md": "",
        "specs/001-sums/spec.md": "- **FR-001**: It MUST add.",
        ".kiro/specs/albums/requirements.md": "### Requirement 1\n#### Acceptance Criteria\n1. It SHALL sort.",
        "openspec/specs/sign-in/spec.md": "## Requirements\n### Requirement: Lockout\nIt SHALL lock.",
    }
    run = equipped(project, files, 4).gate()
    assert run.code == 0, run.err
    assert run.categories == [], run.err
    assert sorted(len(each["tests"]) for each in run.json["requirements"]) == [1, 1, 1, 1, 4, 4, 4]

    shards = project.root.parent / "shards"
    for number, path in enumerate(run.json["run"]["results_files"]):
        (shards / str(number)).mkdir(parents=True)
        shutil.copy(project.root / path, shards / str(number))
    assert project.check("--results", shards).code == 0
    shutil.rmtree(shards / "0")
    assert project.check("--results", shards).blocking == ["not_run_requirement"]


@pytest.mark.parametrize(
    ("marker", "start"),
    [
        ("pnpm-lock.yaml", "pnpm run test"),
        ("yarn.lock", "yarn run test"),
        ("package-lock.json", "npm run test --"),
    ],
)
def test_the_projects_own_package_manager_starts_the_runner(project, marker, start):
    language = LANGUAGES["jest"]
    prepare(project, "jest")
    # pnpm would reinstall through a linked node_modules, and so spoil the shared one.
    programs = (project.root / "node_modules/.bin").resolve()
    (project.root / "node_modules").unlink()
    project.environment["PATH"] += f":{programs}"
    project.environment["pnpm_config_verify_deps_before_run"] = "false"
    equipped(project, {marker: "", language.file: language.source(language.write("works", "REQ-1~1"))})
    assert start in project.read("shallnot.yaml")
    run = project.gate()
    assert run.code == 0, run.err
