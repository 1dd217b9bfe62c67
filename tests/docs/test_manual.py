"""The manual's examples print what it says, and its links and tables are right."""

import re
import shutil

import pytest

from shallnot.api import Category
from shallnot.cli import COMMANDS
from shallnot.reading.config import parse_settings
from tests.docs import records
from tests.support.conversation import Conversation
from tests.support.project import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), REPOSITORY / "llms.txt", *REPOSITORY.glob("docs/**/*.md")])
BLOCK = re.compile(r"(?ms)^```(?:console|\w+ file=(\S+))\n(.*?)^```")


def text_of(page):
    return page.read_text("utf-8")


def name_of(page):
    return page.relative_to(REPOSITORY).as_posix()


@pytest.mark.parametrize("page", [each for each in PAGES if BLOCK.search(text_of(each))], ids=name_of)
def test_each_command_prints_what_the_page_shows(project, page):
    if "examples" in page.parts:
        shutil.copytree(
            page.parent, project.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file, text in BLOCK.findall(text_of(page)):
        if file:
            project.write({file: text.encode()})
        for line, shown in () if file else re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
            run = project.call("sh", "-c", line)
            pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
            assert re.fullmatch(pattern, run.out, re.DOTALL), f"$ {line}\n{run.out}{run.err}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in re.findall(r"(?m)^#+-(.*)", text_of(target).lower().replace(" ", "-"))


def test_the_table_of_findings_is_the_declared_one():
    rows = "".join(f"| `{each}` | {each.severity} | {each.meaning} | {each.fix} |\n" for each in Category)
    assert rows in text_of(REPOSITORY / "docs/findings.md")


def test_the_reference_of_the_records_is_what_they_say_of_themselves():
    assert text_of(records.PAGE) == records.page()


def test_the_readme_shows_a_real_block_and_a_real_receipt(project):
    block, receipt = re.findall(r"(?ms)^```text\n(.*?)^```", text_of(REPOSITORY / "README.md"))
    test = 'import pytest\nfrom password import accepts\n\n@pytest.mark.verifies("PWD-1~1")\ndef test_short():\n    assert not accepts("elevenchars")\n'
    files = {
        "specs/password.md": "- PWD-1~1: THE SYSTEM SHALL reject a password under 12 characters.\n",
        "password.py": "def accepts(text):\n    return len(text) >= 12\n",
        "tests/test_password.py": test,
    }
    project.write(files).run("init")
    project.commit()
    chat = Conversation(project).prompt()
    project.replace("password.py", "12", "8")
    project.replace("tests/test_password.py", "elevenchars", "short")
    for shown, said in ((block, chat.stop().block), (receipt, chat.stop().notice)):
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("..."))
        assert re.fullmatch(pattern, " ".join(said.split())), said


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual(project, command):
    documented = flags_in(" ".join(text_of(page) for page in REPOSITORY.glob("docs/*.md")))
    assert flags_in(project.run(command, "-h").out) - documented <= {"--help"}


def test_ci_runs_the_readmes_test_command():
    """It runs the gate, and the gate runs that command."""
    assert text_of(REPOSITORY / ".ci/run").splitlines()[-1] == ".venv/bin/uv run shallnot gate"
    [command] = parse_settings("shallnot.yaml", (REPOSITORY / "shallnot.yaml").read_bytes()).test_commands
    assert f" && {command.run}\n```" in text_of(REPOSITORY / "README.md")
