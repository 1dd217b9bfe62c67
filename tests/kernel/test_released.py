"""A project that the first release equipped and adopted, and the report that it gave then."""

import json
import shutil
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("released")

pytestmark = pytest.mark.verifies("GATE-8~1")


@pytest.fixture
def released(project):
    """The files are kept under other names, so that no tool takes them for this repository's own."""
    for file in (RELEASED / "project").rglob("*.txt"):
        name = str(file.relative_to(RELEASED / "project").with_suffix("")).replace("dot-", ".")
        (project.root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, project.root / name)
    project.commit()
    return project


def keys_in(value, path=""):
    if isinstance(value, list):
        return {*keys_in(item, path) for item in value}
    if isinstance(value, dict):
        return {path, *(*keys_in(item, f"{path}.{key}") for key, item in value.items())}
    return {path}


def test_it_gives_the_same_report_with_no_field_lost(released):
    then = json.loads((RELEASED / "report.json").read_text("utf-8").replace("{root}/", ""))
    run = released.gate()
    assert run.code == 0
    assert keys_in(then) <= keys_in(run.json)
    summary = run.json["summary"]
    assert summary.pop("planned") == summary["requirements"].pop("planned") == 0
    assert summary["requirements"].pop("checked_in_ci") == 0
    assert summary == then["summary"]
    for now, earlier in zip(run.json["requirements"], then["requirements"], strict=True):
        assert {key: now[key] for key in earlier} == earlier
    assert sorted(finding["message"] for finding in run.json["findings"]) == sorted(
        finding["message"] for finding in then["findings"]
    )
    assert released.git("status", "--short") == ""


def test_its_debt_stays_as_it_is_and_new_faults_block(released):
    assert "(0 added, 0 dropped)" in released.run("adopt").out
    released.replace("shop.py", "2 * price", "3 * price")
    assert released.gate().blocking == ["failed_requirement"]


def test_adopt_carries_every_entry_of_its_debt_into_the_present_format(released):
    then = released.read("shallnot-debt.yaml")
    excused = released.gate().json["findings"]
    released.run("adopt")
    now = released.read("shallnot-debt.yaml")
    assert "version: 1" in then
    assert "version: 2" in now
    assert now.count("category:") == then.count("category:") > 0
    assert released.gate().json["findings"] == excused


def test_its_hook_lines_hold_an_agent(released):
    hooks = json.loads(released.read(".claude/settings.json"))["hooks"]
    payload = json.dumps({"session_id": "one", "cwd": str(released.root)})

    def fire(event):
        return released.call("sh", "-c", hooks[event][0]["hooks"][0]["command"], stdin=payload)

    assert fire("UserPromptSubmit").out == ""
    released.replace("shop.py", "2 * price", "3 * price")
    assert "failed_requirement" in fire("Stop").json["reason"]
