"""Starts one JVM for each module, in which the probe runs single tests."""

import os
import re
import shlex
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from shallnot.api import HOLE, NoVerdictError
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
from shallnot_junit.class_paths import Module, modules_of
from shallnot_junit.heirs import heir_of

_PROBE = Path(__file__).with_name("probe") / "Probe.java"
_OPTIONS = ("-ea", "-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
_OF_TESTS = re.compile(
    r"/(?:test-classes|classes/\w+/\w*[tT]est\w*|resources/test)$|-test(?:s|-fixtures)\.jar$"
)
_LOOKS_AROUND = re.compile(
    r"\b(?:Files?|Paths?|ProcessBuilder|Runtime|getResource\w*|ResourceBundle|forName|Autowired|Inject|\w*Test\w*Rule|ArchTest|ClassFileImporter)\b|\bextends\b"
)
_MOCK = re.compile(r"\b(\w+) = (?:Mockito\.)?mock\((\w+)\.class\)|@Mock\s+(?:private\s+)?(\w+) (\w+)")


class JvmProbe:
    def __init__(self, host: ProbeHost) -> None:
        self._host = host
        self._sources = host.files((".java", ".kt"), of_tests=False)
        self._classes = {Path(path).stem for path in self._sources}
        self._test_files = host.files((".java", ".kt"), of_tests=True)
        self._helpers = {Path(path).stem for path in self._test_files}
        #: The class under which each test runs.
        self._owners: dict[Subject, str] = {}
        self._modules: set[Module] = set()
        self._servers: dict[Module, ProbeServer] = {}

    def trace(self, subjects: Sequence[Subject]) -> Iterator[Trace]:
        if not all(map(self._module_of, subjects)):
            self._modules |= modules_of(self._host, subjects)
        for subject in subjects:
            owner = self._owner_of(subject)
            if owner is None:
                continue
            self._owners[subject] = owner
            began = time.monotonic()
            answer = self._ask(subject, {}, None) or {"ending": "late", "why": ""}
            if answer["ending"] != "passed":
                yield Trace(
                    subject=subject,
                    fault=f"did not pass under the probe ({answer['why'] or answer['ending']})",
                )
                continue
            words = set(re.findall(r"\w+", subject.basis)) - set(re.split(r"[.$]", subject.test.id.path[-2]))
            # Another class of the tests may hand on the product's data.
            names_the_project = not words.isdisjoint(self._classes | self._helpers)
            yield Trace(
                subject=subject,
                reached=tuple(self._reach(*entry) for entry in answer["reached"]),
                has_other_contact=names_the_project or bool(_LOOKS_AROUND.search(subject.basis)),
                mocked=self._mocked_call(
                    subject, reached_any=any(in_body for *_, in_body in answer["reached"])
                ),
                seconds=time.monotonic() - began,
            )

    def run(self, trials: Sequence[Trial]) -> Iterator[Observation]:
        for trial in trials:
            mutant = {"key": trial.reach.key, "mutation": trial.mutation}
            yield observation_from(self._ask(trial.subject, mutant, trial.seconds))

    def _owner_of(self, subject: Subject) -> str | None:
        """The class under which a test runs, if that can be told."""
        path = subject.test.id.path
        declarer, method = path[-2:]
        if path[0] == HOLE:
            return heir_of(declarer, method, self._test_texts)
        return declarer

    @cached_property
    def _test_texts(self) -> dict[str, str]:
        return {path: Path(path).read_text(encoding="utf-8", errors="replace") for path in self._test_files}

    def _mocked_call(self, subject: Subject, *, reached_any: bool) -> str:
        """A method of a mocked class that the test calls for the value that it checks."""
        code = re.sub(r"\b(?:when|given)\([^;]*;", "", subject.text)
        lead = r"\bassert\w*\([^;]*?" if reached_any else ""
        for variable, kind, field_kind, field in _MOCK.findall(subject.basis):
            call = re.search(rf"{lead}(?<![\w.]){variable or field}\.(\w+)\(", code)
            # Where real code runs too, a mock's answer may be the value that it is compared with.
            if (
                call
                and (kind or field_kind) in self._classes
                and not (reached_any and _has_other_calls(code, variable or field))
            ):
                return f"{kind or field_kind}.{call[1]}"
        return ""

    def _reach(self, key: str, place: str, depth: int, in_body: bool) -> Reach:
        owner, _, method = key.rpartition(" ")[0].partition(" ")
        file_name, _, line = place.rpartition(" ")
        ending = os.path.join("/", os.path.dirname(owner), file_name)
        file = next((path for path in self._sources if path.endswith(ending)), self._host.root + ending)
        mutations = [Mutation.SKIP] if key.endswith(")V") else [Mutation.SKEW]
        if key.rpartition(")")[2].startswith(("L", "[")):
            mutations.append(Mutation.EMPTY)
        entry = {"file": file, "line": int(line), "key": key, "depth": depth}
        entry |= {"name": f"{os.path.basename(owner)}.{method}", "is_called": in_body and method != "<init>"}
        return reach_from(entry | {"mutations": [] if method == "<init>" else mutations}, self._host)

    def _ask(self, subject: Subject, mutant: dict[str, str], seconds: float | None) -> Any:
        module = self._module_of(subject)
        if module is None:
            raise NoVerdictError("the build did not tell its class path")
        if module not in self._servers:
            self._servers[module] = self._serve(module)
        test = {"class": self._owners[subject], "method": subject.test.id.path[-1]}
        return self._servers[module].ask(test | mutant, seconds)

    def _module_of(self, subject: Subject) -> Module | None:
        file = os.path.normpath(os.path.join(self._host.root, subject.test.file))
        around = [module for module in self._modules if file.startswith(f"{module.folder}/")]
        return max(around, key=lambda module: len(module.folder), default=None)

    def _serve(self, module: Module) -> ProbeServer:
        host = self._host
        own = [
            entry
            for entry in module.class_path
            if entry.startswith(f"{host.top}/") and re.search("/(?:target|build)/", entry)
        ]
        libraries = [entry for entry in module.class_path if entry not in own]
        tests = [entry for entry in own if _OF_TESTS.search(entry)]
        product = [entry for entry in own if entry not in tests]
        if not (tests and product):
            raise NoVerdictError("the product's classes were not found")
        # Mockito would attach this agent through a socket, which the guard forbids.
        agents = [f"-javaagent:{entry}" for entry in libraries if "byte-buddy-agent" in entry]
        words = [
            module.java,
            *_OPTIONS,
            f"-Djava.io.tmpdir={host.scratch}",
            *agents,
            "-cp",
            os.pathsep.join(libraries),
        ]
        words += [str(_PROBE), os.pathsep.join(tests), os.pathsep.join(product)]
        return host.serve(shlex.join(words), module.folder, {})


def _has_other_calls(code: str, mock: str) -> bool:
    """Whether an assertion also takes a value from something else than this mock."""
    operands = " ".join(re.findall(r"\bassert\w*\(([^;]*);", code))
    return any(name != mock for name in re.findall(r"(?<![\w.\"])([a-z]\w*)\b(?!\()", operands))
