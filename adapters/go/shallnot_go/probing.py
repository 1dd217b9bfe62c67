"""Builds each package's tests once with a switch in every function, and runs that binary for each request."""

import json
import os
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from shallnot.api import HOLE, NoVerdictError, SourceFile
from shallnot.api.runners import (
    Observation,
    ProbeHost,
    Reach,
    Subject,
    Trace,
    Trial,
    observation_from,
    reach_from,
    split_command,
)
from shallnot_go import contact, instrumenting

_RUNTIME = Path(__file__).with_name("probe.go")
_PACKAGE = (
    "{{if .Module}}{{if .Module.Main}}{{.Module.Dir}}\t{{.Module.Path}}\t{{.Name}}\t{{.Dir}}{{end}}{{end}}"
)
_BUILD_FLAG = re.compile(r"-(?:tags|mod|ldflags)=.*")


class GoProbe:
    def __init__(self, host: ProbeHost) -> None:
        self._host = host
        line = split_command(host.command)
        words = line.words if line else ()
        self._go = ["env", *words[: words.index("test")]]
        self._flags = [word for word in words if _BUILD_FLAG.fullmatch(word)]
        self._functions: list[instrumenting.Function] = []
        self._overlay: dict[str, str] = {}
        self._binaries: dict[str, str] = {}
        self._package_names: set[str] = set()

    def trace(self, subjects: Sequence[Subject]) -> Iterator[Trace]:
        subjects = [subject for subject in subjects if subject.test.id.path[0] != HOLE]
        for folder in dict.fromkeys(map(self._folder_of, subjects)):
            if folder not in self._binaries:
                self._build(folder)
            product = {*contact.declarations_in(self._sources(folder, of_tests=False)), *self._package_names}
            helpers = contact.declarations_in(self._sources(folder, of_tests=True))
            for subject in subjects:
                if self._folder_of(subject) == folder:
                    yield self._trace(subject, product, helpers)

    def run(self, trials: Sequence[Trial]) -> Iterator[Observation]:
        for trial in trials:
            variables = {"SHALLNOT_MUTANT": trial.reach.key, "SHALLNOT_MUTATION": trial.mutation}
            ending, entries = self._run(trial.subject, variables, trial.seconds)
            yield observation_from({"ending": ending, **next(iter(entries), {})})

    def _trace(self, subject: Subject, product: set[str], helpers: Mapping[str, str]) -> Trace:
        began = time.monotonic()
        ending, entries = self._run(subject, {}, None)
        if ending != "passed":
            return Trace(subject=subject, fault="did not pass under the probe")
        return Trace(
            subject=subject,
            reached=tuple(self._reach(**entry) for entry in entries),
            has_other_contact=contact.has_other_contact(subject, product, helpers),
            mocked=contact.mocked_call(subject, product),
            seconds=time.monotonic() - began,
        )

    def _reach(self, key: int, depth: int) -> Reach:
        entry = self._functions[key]._asdict() | {"key": str(key), "depth": depth, "is_called": True}
        return reach_from(entry, self._host)

    def _run(
        self, subject: Subject, variables: Mapping[str, str], seconds: float | None
    ) -> tuple[str, list[dict[str, Any]]]:
        """A panic ends the whole binary, so each test has a process of its own."""
        levels = "/".join(subject.test.id.path).split("/")
        pattern = "/".join(f"^{'.*'.join(map(re.escape, level.split(HOLE)))}$" for level in levels)
        seen = Path(self._host.scratch, "seen.jsonl")
        seen.write_bytes(b"")
        folder = self._folder_of(subject)
        words = [self._binaries[folder], "-test.v", f"-test.run={pattern}"]
        code, printed = self._host.run(words, folder, {**variables, "SHALLNOT_SEEN": str(seen)}, seconds)
        entries = list(map(json.loads, seen.read_bytes().splitlines()))
        if code == 0:
            has_run = re.search(rf"(?m)^\s*--- PASS: (?:[^/\s]*/){{{len(levels) - 1}}}", printed)
            return "passed" if has_run else "skipped", entries
        if code is None:
            return "late", entries
        return "crashed" if re.search(r"(?m)^(?:panic|fatal error): ", printed) else "noticed", entries

    def _build(self, folder: str) -> None:
        host = self._host
        listing = host.build([*self._go, "list", *self._flags, "-deps", "-test", "-f", _PACKAGE, "."], folder)
        packages = [line.split("\t") for line in listing.splitlines() if line.count("\t") == 3]
        if not packages:
            raise NoVerdictError("its package is in no module")
        for module_folder, module, name, package_folder in packages:
            self._package_names.add(name)
            self._overlay[f"{module_folder}/shallnotprobe/probe.go"] = str(_RUNTIME)
            for file in self._sources(package_folder, of_tests=False):
                if file.path not in self._overlay and 'import "C"' not in file.text:
                    self._instrument(file, f"{module}/shallnotprobe")
        overlay = Path(host.scratch, "overlay.json")
        overlay.write_text(json.dumps({"Replace": self._overlay}), encoding="utf-8")
        binary = os.path.join(host.scratch, f"{len(self._binaries)}.test")
        host.build(
            [*self._go, "test", *self._flags, "-c", "-vet=off", f"-overlay={overlay}", "-o", binary, "."],
            folder,
        )
        self._binaries[folder] = binary

    def _instrument(self, file: SourceFile, runtime: str) -> None:
        text, functions = instrumenting.with_switches(file, runtime, len(self._functions))
        if functions:
            self._functions += functions
            self._overlay[file.path] = os.path.join(self._host.scratch, f"{len(self._overlay)}.go")
            Path(self._overlay[file.path]).write_text(text, encoding="utf-8")

    def _sources(self, folder: str, *, of_tests: bool) -> Iterator[SourceFile]:
        for path in sorted(Path(folder).glob("*.go")):
            if self._host.is_of_tests(str(path)) == of_tests:
                yield SourceFile(path=str(path), text=path.read_text(encoding="utf-8", errors="replace"))

    def _folder_of(self, subject: Subject) -> str:
        return os.path.dirname(os.path.normpath(os.path.join(self._host.root, subject.test.file)))
