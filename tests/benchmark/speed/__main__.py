"""Prints every timing, the worst gap first, and exits with 1 if one misses its target."""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmark.speed.timing import Trial, run_in_turn
from tests.benchmark.speed.workloads import FORMATS, RUNNERS, SIZES, for_openfasttrace, generate
from tests.replay.shops import SHOPS, open_shop, refactor
from tests.support.project import REPOSITORY, SCRIPTS, Project
from tests.support.tools import TOOLS

SHALLNOT, PEER, BARE = SCRIPTS / "shallnot", "OpenFastTrace", "bare Python"
#: For each size: warm and cold `check` in times of the peer, and an idle hook in times of a bare Python.
LIMITS = {"small": (1 / 2, 1 / 1.5, 8), "medium": (1 / 3, 1 / 1.3, 8), "large": (1 / 2, 1 / 0.67, 10)}
OTHERS, GROWTH = 1.5, 12
FLOOR = """import os, xml.parsers.expat as expat
[open(os.path.join(top, name), "rb").read() for root in ("specs", "tests") for top, _, names in os.walk(root) for name in names]
expat.ParserCreate().ParseFile(open("results.xml", "rb"))"""
#: Ten times of one thing, given as `n`.
SHAPES = {
    "tests": lambda n: generate(1000 * n, 1000 * n),
    "one spec": lambda n: generate(5000 * n, 1000 * n, per_spec=10**6),
    "one test file": lambda n: generate(30, 1, per_file=5000 * n),
    "tests on one requirement": lambda n: generate(1, 1000 * n),
    "captured output": lambda n: with_output(generate(30, 10), n * 2**30 // 10),
}


def with_output(files, size):
    output = f"<system-out>{'a line of the log' * (size // 17)}</system-out></testcase>"
    return files | {"results.xml": files["results.xml"].replace("</testcase>", output, 1)}


def written(folder, name, files):
    return Project(folder / name / "project").write({path: text.encode() for path, text in files.items()})


def checks(project, label, size, slack=1.0):
    warm, cold, _ = LIMITS[size]
    edited = next(path for path in project.root.glob("tests/*/*"))

    def edit():
        edited.write_bytes(edited.read_bytes() + b"\n")

    yield Trial(f"check, warm{label}", project, (SHALLNOT, "check"), PEER, warm * slack, edit)
    yield Trial(f"check, no cache{label}", project, (SHALLNOT, "check", "--no-cache"), PEER, cold * slack)


def trials_of(size, folder, *, core):
    project = written(folder, "pytest", generate(*SIZES[size]))
    project.write({".gitignore": "results.xml\n"}).commit()
    peer = ("java", "-cp", TOOLS / "openfasttrace/jars/*", "org.itsallcode.openfasttrace.core.cli.CliStarter")
    yield Trial(
        PEER, written(folder, "peer", for_openfasttrace(*SIZES[size])), (*peer, "trace", "specs", "tests")
    )
    yield Trial(BARE, project, (sys.executable, "-c", "pass"))
    yield Trial("the floor", project, (sys.executable, "-c", FLOOR), PEER)
    yield from checks(project, "", size)
    idle = written(folder, "idle", generate(*SIZES[size]))
    idle.commit()
    for event in ("start", "prompt", "stop"):
        payload = json.dumps({"session_id": "one"}).encode()
        yield Trial(
            f"hook {event}, nothing changed",
            idle,
            (SHALLNOT, "hook", f"claude-{event}"),
            BARE,
            LIMITS[size][2],
            stdin=payload,
        )
    if core:
        return
    for name in ("json", "markdown", "github", "sarif", "html"):
        yield Trial(
            f"check --format {name}",
            project,
            (SHALLNOT, "check", "--format", name),
            PEER,
            LIMITS[size][0] * OTHERS,
        )
    for line in (
        "gate",
        "list",
        "check --since main",
        "adopt",
        "doctor",
        "status",
        "show REQ-1",
        "gate REQ-1",
    ):
        yield Trial(line, project, (SHALLNOT, *line.split()), PEER)
    yield Trial("init", written(folder, "init", generate(*SIZES[size])), (SHALLNOT, "init"), PEER)
    for runner in list(RUNNERS)[1:]:
        yield from checks(
            written(folder, runner, generate(*SIZES[size], runner)), f", {runner}", size, OTHERS
        )
    for name in list(FORMATS)[1:]:
        yield from checks(
            written(folder, name, generate(*SIZES[size], spec_format=name)), f", {name}", size, OTHERS
        )


def growth_trials(folder):
    for name, shape in SHAPES.items():
        for n, against in ((1, ""), (10, f"{name} x1")):
            project = written(folder, f"{name} {n}", shape(n))
            yield Trial(
                f"{name} x{n}",
                project,
                (SHALLNOT, "check", "--no-cache"),
                against,
                GROWTH if against else None,
            )


def turn_trials(folder):
    """A change that edits the code and one test, under each real runner that starts quickly."""
    for runner in ("pytest", "vitest", "go"):
        project = open_shop(Project(folder / runner / "project"), SHOPS[runner])
        refactor(project, SHOPS[runner])
        plain = f"gate, {runner}"
        unproved = "--severity", "detached_test=off", "loose_test=off"
        yield Trial(plain, project, (SHALLNOT, "gate"))
        yield Trial(
            f"gate --since, with a replay, {runner}",
            project,
            (SHALLNOT, "gate", "--since", "main", "--accept-changes", *unproved),
            plain,
        )
        yield Trial(f"prove, {runner}", project, (SHALLNOT, "prove", "--no-cache"), plain)


def real_trials(folder):
    """This repository, with the results of its last `shallnot gate`."""
    project = Project(folder / "real/project")
    project.root.rmdir()
    project.root.symlink_to(REPOSITORY)
    yield Trial(BARE, project, (sys.executable, "-c", "pass"))
    yield Trial("list", project, (SHALLNOT, "list"), BARE)
    if (REPOSITORY / ".shallnot/results").exists():
        yield Trial("check, warm", project, (SHALLNOT, "check", "--advisory"), BARE)
        yield Trial("check, no cache", project, (SHALLNOT, "check", "--advisory", "--no-cache"), BARE)


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmark.speed", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        default=[*SIZES, "growth", "turn", "real"],
        help="small, medium, large, growth, turn or real",
    )
    parser.add_argument("--core", action="store_true", help="only pytest with Markdown, and the hook")
    parser.add_argument("--rounds", type=int, default=5)
    flags, rows = parser.parse_args(), []
    for part in flags.parts:
        with tempfile.TemporaryDirectory() as name:
            makers = {"growth": growth_trials, "turn": turn_trials, "real": real_trials}
            trials = list(
                makers[part](Path(name)) if part in makers else trials_of(part, Path(name), core=flags.core)
            )
            time.sleep(2)  # a file's stamp is trusted only once it is this old
            run_in_turn(trials, flags.rounds)
        by_name = {trial.name: trial for trial in trials}
        rows += [(part, each, each.median / by_name[each.against or each.name].median) for each in trials]
    rows.sort(key=lambda row: -row[2] / row[1].limit if row[1].limit else 0)
    print("| Size | Command | Seconds | MiB | Ratio | To | Target |\n|---|---|--:|--:|--:|---|--:|")
    for part, trial, ratio in rows:
        target = f"{trial.limit:.2f}{' missed' * (ratio > trial.limit)}" if trial.limit else ""
        print(
            f"| {part} | {trial.name} | {trial.median:.3f} | {trial.mebibytes:.0f} | {ratio:.2f} | {trial.against} | {target} |"
        )
    return any(trial.limit and ratio > trial.limit for _, trial, ratio in rows)


if __name__ == "__main__":
    sys.exit(main())
