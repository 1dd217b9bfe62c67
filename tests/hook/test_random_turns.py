"""Random turns of edits and git work. Whenever the agent changed something and `gate` fails, the hook speaks."""

import os
import random

import pytest

from tests.support.conversation import COVERED, Conversation, counted_project
from tests.support.junit import FAILURE, case, junit

pytestmark = pytest.mark.slow

SEEDS = range(int(os.environ.get("SHALLNOT_SEEDS", "6")))
TURNS = 7
# The suite fails while any of its inputs holds the word `broken`. One of them is a document.
SUITE = "if cat src/* prompts/system.md | grep -q broken; then cp red.xml junit.xml; else cp outcome.xml junit.xml; fi"

EDITS = [
    "echo $WORD > src/a.py",
    "echo $WORD > src/new_$N.py",
    "echo $WORD > prompts/system.md",
    "echo fine $N > NOTES.md",
    "echo '- NEW-'$N': It SHALL be new.' > specs/new.md",
    "sed -i /Non-testable/d specs/tidy.md",
    "git checkout -q green -- . && git clean -fdq && rm -f src/new_* specs/new.md",
]
COMMIT = "git add -A; git commit -qm work"
RESOLVE = "echo $WORD > src/a.py; git add -A"
GIT_WORK = [
    COMMIT,
    f"{COMMIT}; git checkout -qb side$N; EDIT; {COMMIT}; git checkout -q -; git merge side$N",
    f"{COMMIT}; git merge $BRANCH || {{ {RESOLVE}; git commit -qm merge; }}",
    f"{COMMIT}; git rebase $BRANCH || {{ {RESOLVE}; git rebase --continue || git rebase --abort; }}",
    f"{COMMIT}; git checkout -q $BRANCH",
    f"{COMMIT}; git cherry-pick $BRANCH || git cherry-pick --abort",
    "git reset -q --hard $BRANCH",
    "git stash -u",
    "git stash pop",
    f"{COMMIT}; git worktree add -q ../tree$N; (cd ../tree$N; EDIT; {COMMIT}); git merge tree$N",
]


def prepare(project):
    files = {
        ".gitignore": "junit.xml\n",
        "suite.sh": SUITE,
        "outcome.xml": junit(COVERED),
        "red.xml": junit(case("test_adds", FAILURE, "tests.test_a", "REQ-1~1")),
        "specs/tidy.md": "- REQ-2: It SHALL look tidy.\n  - Non-testable: by eye.\n",
        "src/a.py": "fine\n",
        "prompts/system.md": "fine\n",
    }
    counted_project(project).write(files).commit()
    project.git("tag", "green")
    for branch, word in (("sound", "fine too"), ("faulty", "broken")):
        project.git("checkout", "-q", "-b", branch, "green")
        project.write({"src/a.py": f"{word}\n"}).commit()
    project.git("checkout", "-q", "main")


def content_of(project, folder):
    line = "find . -type f ! -path './.git/*' ! -name .git ! -name junit.xml | sort | xargs cksum"
    return project.call("sh", "-c", line, cwd=folder).out


@pytest.mark.verifies("HOOK-9~1")
@pytest.mark.parametrize("seed", SEEDS)
def test_no_turn_leaves_the_gate_red_in_silence(project, seed):
    chance = random.Random(seed)
    prepare(project)
    chat, folder, script, red_turns = Conversation(project), ".", [], 0
    for turn in range(TURNS):
        before = content_of(project, folder)
        chat.prompt(cwd=folder)
        if chance.random() < 0.15:
            project.git("worktree", "add", "-q", f"../entered{turn}", cwd=folder)
            folder = f"../entered{turn}"
            script.append(f"cd {folder}")
        for step in range(chance.randint(1, 3)):
            line = chance.choice(chance.choice([EDITS, GIT_WORK])).replace("EDIT", chance.choice(EDITS))
            values = {
                "N": f"{turn}{step}",
                "WORD": chance.choice(["fine", "broken"]),
                "BRANCH": chance.choice(["sound", "faulty", "main"]),
            }
            script.append(f"{values} {line}")
            project.call("sh", "-c", line, cwd=folder, env=values | {"GIT_EDITOR": "true"})
        script.append("stop")
        changed = content_of(project, folder) != before

        answers = [chat.stop(cwd=folder)]
        while answers[-1].block:
            answers.append(chat.stop(cwd=folder))
        if changed and project.gate(cwd=folder).code:
            red_turns += 1
            assert answers[0].block or answers[0].notice, "\n".join(script)
            assert "PASS" not in answers[-1].notice, "\n".join(script)
    assert red_turns, "this seed shows nothing"
