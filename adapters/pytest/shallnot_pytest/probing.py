"""Starts pytest once with the probe's plugin, and relays the judge's requests to it."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from shallnot.api import HOLE, NoVerdictError, evolve
from shallnot.api.runners import (
    Observation,
    ProbeHost,
    ProbeServer,
    Subject,
    Trace,
    Trial,
    observation_from,
    reach_from,
    split_command,
)
from shallnot_pytest import commands

_PLUGIN = Path(__file__).with_name("probe")
# The plugin forks for itself, and no report is wanted.
_LEFT_OUT = re.compile(r"--junit-?xml=.*|--cov\b.*")
_OPTIONS = (
    "-p",
    "shallnot_probe",
    "-o",
    "cache_dir={scratch}",
    "--junitxml=",
    "--continue-on-collection-errors",
)
# The child is given up first, so that pytest can stay.
_SPARE_SECONDS = 10
_TRACE_SECONDS = 60


class PytestProbe:
    def __init__(self, host: ProbeHost) -> None:
        self._host = host
        sides = {
            "top": host.top,
            "tests": host.files((".py",), of_tests=True),
            "product": host.files((".py",), of_tests=False),
        }
        self._sides = Path(host.scratch, "sides.json")
        self._sides.write_text(json.dumps(sides), encoding="utf-8")
        self._server: ProbeServer | None = None

    def trace(self, subjects: Sequence[Subject]) -> Iterator[Trace]:
        subjects = [subject for subject in subjects if subject.test.id.path[0] != HOLE]
        if not subjects:
            return
        if self._server:
            self._server.close()
        self._server = server = self._serve(subjects)
        for subject in subjects:
            request = self._request(subject, _TRACE_SECONDS) | {"basis": subject.basis}
            answer = server.ask(request, _TRACE_SECONDS + _SPARE_SECONDS) or {"ending": "late"}
            if answer["ending"] != "passed":
                yield Trace(
                    subject=subject,
                    fault=f"did not pass under the probe ({answer.get('why') or answer['ending']})",
                )
                continue
            yield Trace(
                subject=subject,
                reached=tuple(reach_from(entry, self._host) for entry in answer["reached"]),
                has_other_contact=answer["has_other_contact"],
                mocked=answer["mocked"],
                seconds=answer["seconds"],
            )

    def run(self, trials: Sequence[Trial]) -> Iterator[Observation]:
        assert self._server
        for trial in trials:
            request = self._request(trial.subject, trial.seconds) | {
                "key": trial.reach.key,
                "mutation": trial.mutation,
            }
            yield observation_from(self._server.ask(request, trial.seconds + _SPARE_SECONDS))

    def _request(self, subject: Subject, seconds: float) -> dict[str, object]:
        file = os.path.join(self._host.root, subject.test.file)
        return {"file": file, "path": subject.test.id.path, "seconds": seconds}

    def _serve(self, subjects: Sequence[Subject]) -> ProbeServer:
        host = self._host
        narrowed = commands.select_files(host.command, [subject.test.id for subject in subjects])
        line = split_command(narrowed or host.command)
        if line is None:
            raise NoVerdictError("its command cannot be narrowed")
        words = [word for word in line.words if not _LEFT_OUT.fullmatch(word)]
        words += [option.format(scratch=host.scratch) for option in _OPTIONS]
        variables = {
            "PYTHONPATH": os.pathsep.join(filter(None, (str(_PLUGIN), os.environ.get("PYTHONPATH")))),
            "SHALLNOT_SIDES": str(self._sides),
            "UV_NO_SYNC": "1",
            "UV_CACHE_DIR": os.path.join(host.scratch, "uv"),
            "HYPOTHESIS_STORAGE_DIRECTORY": host.scratch,
        }
        # A line may set the path for itself.
        words = [
            re.sub(r"^PYTHONPATH=", lambda _: f"PYTHONPATH={_PLUGIN}{os.pathsep}", word) for word in words
        ]
        return host.serve(evolve(line, redirection="").with_words(words).run, host.folder, variables)
