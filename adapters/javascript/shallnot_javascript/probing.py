"""Starts a runner once with the probe in it, and relays the judge's requests."""

import json
import os
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from shallnot.api import HOLE, NoVerdictError, SourceFile
from shallnot.api.runners import (
    Mutation,
    Observation,
    ProbeHost,
    ProbeServer,
    Reach,
    Subject,
    Trace,
    Trial,
    observation_from,
    reach_from,
)
from shallnot_javascript import commands, contact, instrumenting
from shallnot_javascript.scripts import steps_that_start
from shallnot_javascript.tools import Tool

_RUNTIME = Path(__file__).with_name("probe.cjs")
# Their failures do not come out of the test's body, where the probe looks for them.
_FAILS_ELSEWHERE = re.compile(
    r"\bdone\b\)? =>|\(done\)|\bexpect\.(?:soft|assertions|hasAssertions)\b|\.concurrent\b"
)
# What an assertion says is absent: a text, or a property.
_ABSENT = re.compile(
    r"""\.not\.to(?:Contain|Match|HaveProperty)\(\s*(?:'([^']+)'|"([^"]+)"|/([^/]+)/)"""
    r"|\.([\w$]+)\)\s*\.toBe(?:Undefined\(|Falsy\(|\(undefined\))"
)
_WORST_FIRST = ["noticed", "crashed", "passed"]


class ScriptProbe:
    """`starts` matches the step that starts the runner, and `driver` is the script that keeps it warm."""

    def __init__(self, host: ProbeHost, tool: Tool, driver: Path) -> None:
        self._host = host
        self._tool = tool
        self._driver = driver
        self._lines: dict[str, set[int]] = defaultdict(set)
        #: The file, the name and the line of each function, in the order of their keys.
        self._functions: list[tuple[str, str, int]] = []
        self._products: dict[str, str] = {}
        #: What each test's trace showed of a function, by the test and the function's key.
        self._habits: dict[tuple[Subject, str], dict[str, bool]] = {}
        self._server: ProbeServer | None = None

    def trace(self, subjects: Sequence[Subject]) -> Iterator[Trace]:
        subjects = [
            each
            for each in subjects
            if each.test.id.path[0] != HOLE and not _FAILS_ELSEWHERE.search(each.text)
        ]
        if not subjects:
            return
        for subject in subjects:
            self._lines[self._file_of(subject)].add(subject.test.line)
        self._server = self._serve(subjects)
        began = time.monotonic()
        seen = self._ask({subject: {} for subject in subjects}, None)
        seconds = time.monotonic() - began
        for subject, runs in seen.items():
            if failed := [run for run in runs if run["ending"] != "passed"]:
                yield Trace(subject=subject, fault=f"did not pass under the probe ({failed[0]['why']})")
            elif runs:
                reached = {key: reach for run in reversed(runs) for key, reach in run["reached"].items()}
                yield Trace(
                    subject=subject,
                    reached=tuple(self._reach(subject, key, reach) for key, reach in reached.items()),
                    has_other_contact=contact.has_other_contact(subject, self._host.root),
                    mocked=contact.mocked_call(subject, self._host.root, reached_any=bool(reached)),
                    seconds=seconds,
                )

    def run(self, trials: Sequence[Trial]) -> Iterator[Observation]:
        plan = {
            trial.subject: {
                "key": trial.reach.key,
                "mutation": trial.mutation,
                "words": _absent_words(trial.subject),
                **self._habits[trial.subject, trial.reach.key],
            }
            for trial in trials
        }
        seen = self._ask(plan, max(trial.seconds for trial in trials))
        if not seen and len(trials) > 1:
            # One mutant hung or ended the process, which must not decide the others' outcome.
            half = len(trials) // 2
            yield from self.run(trials[:half])
            yield from self.run(trials[half:])
            return
        for trial in trials:
            # Each row of a table is a run of its own.
            runs = [run for run in seen.get(trial.subject, ()) if run["effect"]]
            yield observation_from(min(runs, key=lambda run: _WORST_FIRST.index(run["ending"]), default=None))

    def _ask(
        self, plan: Mapping[Subject, object], seconds: float | None
    ) -> dict[Subject, list[dict[str, Any]]]:
        """The runs of each test. It is empty if the runner gave no answer."""
        assert self._server
        keys = {subject: f"{self._file_of(subject)}:{subject.test.line}" for subject in plan}
        request = {
            "files": sorted(set(map(self._file_of, plan))),
            "plan": {keys[each]: plan[each] for each in plan},
        }
        runs = self._server.ask(request, seconds)
        if runs is None:
            return {}
        return {subject: [run for run in runs if run["key"] == key] for subject, key in keys.items()}

    def _reach(self, subject: Subject, key: str, seen: Mapping[str, Any]) -> Reach:
        file, name, line = self._functions[int(key.removeprefix("f"))]
        mutations = [Mutation.SKIP, Mutation.RESHAPE]
        if seen.get("returns"):
            mutations = [Mutation.SKEW, Mutation.EMPTY]
        if seen.get("has_parts") and _absent_words(subject):
            mutations.append(Mutation.RESHAPE)
        self._habits[subject, key] = {name: bool(seen.get(name)) for name in ("is_promised", "is_fluent")}
        entry = {"file": file, "name": name, "line": line, "key": key, "depth": seen["depth"]}
        entry |= {"is_called": name != "constructor", "mutations": [] if seen.get("is_whole") else mutations}
        return reach_from(entry, self._host)

    def _serve(self, subjects: Sequence[Subject]) -> ProbeServer:
        host = self._host
        if self._server:
            self._server.close()
        narrowed = commands.select(self._tool, host.command, [subject.test.id for subject in subjects])
        if narrowed is None:
            raise NoVerdictError("its command cannot be narrowed")
        # The steps before the runner's, such as a build, could not write under the guard.
        line = steps_that_start(self._tool.starts, narrowed, host.project)[-1]
        programs = [
            str(folder / "node_modules/.bin") for folder in (Path(host.folder), *Path(host.folder).parents)
        ]
        variables = {
            "NODE_OPTIONS": f"{os.environ.get('NODE_OPTIONS', '')} --require={json.dumps(str(self._driver))}",
            "PATH": os.pathsep.join((*programs, os.environ["PATH"])),
            "SHALLNOT_RUNTIME": str(_RUNTIME),
            "SHALLNOT_SCRATCH": host.scratch,
            "XDG_DATA_HOME": host.scratch,
            "pnpm_config_verify_deps_before_run": "false",
        }
        return host.serve(line, host.folder, variables, self._supply)

    def _supply(self, path: str) -> str:
        """A file's source with the probe's calls in it, or nothing if it is to stay as it is."""
        is_product = path.startswith(f"{self._host.top}/") and not self._host.is_of_tests(path)
        if not (path in self._lines or is_product) or ".config." in path or not os.path.isfile(path):
            return ""
        file = SourceFile(path=path, text=Path(path).read_text(encoding="utf-8", errors="replace"))
        if path in self._lines:
            return instrumenting.tests_with_markers(file, self._lines[path])
        if path not in self._products:
            self._products[path], functions = instrumenting.product_with_switches(file, len(self._functions))
            self._functions += [(path, name, line) for name, line in functions]
        return self._products[path]

    def _file_of(self, subject: Subject) -> str:
        return os.path.realpath(os.path.join(self._host.root, subject.test.file))


def _absent_words(subject: Subject) -> list[str]:
    return ["".join(groups) for groups in _ABSENT.findall(subject.text)]
