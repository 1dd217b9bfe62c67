"""The probe's plugin: pytest collects once, and forks for each request.

The files in this folder run in the project's own environment, so they suit old versions and need only pytest.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import os
import select
import signal
import sys
import time
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from shallnot_probe_mutants import Mutant
from shallnot_probe_tracing import Sides, Tracer

MOST_CASES = 3


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # Coverage would write to the project, and slow every run.
    early_config.known_args_namespace.cov_source = []


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    vars(config.option).update(
        numprocesses=0, dist="no", tx=[], reruns=0, snapshot_update=False, update_snapshots=False
    )
    vars(config.option).update(log_file=None, htmlpath=None, basetemp=None, maxfail=0, tbstyle="native")


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool:
    with open(os.environ["SHALLNOT_SIDES"], encoding="utf-8") as file:
        server = Server(session, Sides(**json.load(file)))
    session.config.pluginmanager.register(server)
    folder = os.environ.pop("SHALLNOT_PROBE")
    with open(f"{folder}/requests", encoding="utf-8") as requests, open(f"{folder}/answers", "w") as answers:
        print("{}", file=answers, flush=True)
        for line in requests:
            print(json.dumps(server.answer(json.loads(line))), file=answers, flush=True)
    return True


class Server:
    def __init__(self, session: pytest.Session, sides: Sides) -> None:
        self.sides = sides
        self.items: dict[tuple[str, ...], list[pytest.Item]] = {}
        for item in session.items:
            path = item.nodeid.partition("::")[2].partition("[")[0].split("::")
            self.items.setdefault((os.path.realpath(item.path), *path), []).append(item)
        # What a child learns is lost with it, so this is learnt once for all of them.
        for module in list(sys.modules.values()):
            sides.owns(module)
        self.tracer: Tracer | None = None
        self.error: BaseException | None = None

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        items = self.items.get((os.path.realpath(request["file"]), *request["path"]))
        if not items:
            return {"ending": "pytest did not collect it"}
        # The first row, the last and one between them are likelier to differ than three neighbours.
        if len(items) > MOST_CASES:
            items = [items[0], items[len(items) // 2], items[-1]]
        if "key" in request:
            mutant = Mutant(request["key"], request["mutation"], self.sides)
            return in_a_child(lambda: self.try_mutant(items, mutant), request["seconds"])
        answer = in_a_child(lambda: self.trace(items, request["basis"]), request["seconds"])
        # A function can be broken only once its module is loaded.
        for module in answer.pop("modules", ()):
            with contextlib.suppress(Exception):
                importlib.import_module(module)
        return answer

    def trace(self, items: list[pytest.Item], basis: str) -> dict[str, Any]:
        self.tracer = tracer = Tracer(self.sides)
        known, began = set(sys.modules), time.perf_counter()
        with tracer:
            ending = self.run(items)
        reached = tracer.reached()
        # That search is slow, and matters only for a test that calls nothing.
        has_contact = any(each["is_called"] for each in reached) or tracer.has_other_contact(items, basis)
        return {
            "ending": ending,
            "why": repr(self.error)[:200] if self.error else "",
            "seconds": time.perf_counter() - began,
            "reached": reached,
            "has_other_contact": has_contact,
            "mocked": tracer.mocked,
            "modules": [
                name for name, module in sys.modules.items() if name not in known and self.sides.owns(module)
            ],
        }

    def try_mutant(self, items: list[pytest.Item], mutant: Mutant) -> dict[str, Any]:
        mutant.switch_on()
        return {"ending": self.run(items), "effect": mutant.effect}

    def run(self, items: list[pytest.Item]) -> str:
        endings = set()
        for item, following in zip(items, [*items[1:], None]):
            self.error = None
            reports = runtestprotocol(item, log=False, nextitem=following)
            if any(report.failed for report in reports) or self.error:
                if self.error and self.sides.is_own_assertion(self.error):
                    return "noticed"
                endings.add("crashed")
            else:
                endings.add("passed" if all(report.passed for report in reports) else "skipped")
        return min(endings, key=["crashed", "passed", "skipped"].index)

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        # A subtest's failure is in no report of its test.
        if (
            call.excinfo
            and not self.error
            and not call.excinfo.errisinstance((pytest.skip.Exception, pytest.xfail.Exception))
        ):
            self.error = call.excinfo.value

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Any:
        if self.tracer:
            self.tracer.in_body = True
        yield
        if self.tracer:
            self.tracer.in_body = False


def in_a_child(job: Any, seconds: float) -> dict[str, Any]:
    """What a test changes in memory goes with the child, and so does a loop without end."""
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            with os.fdopen(writing, "w") as pipe:
                print(json.dumps(job()), file=pipe)
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        line = pipe.readline() if select.select([pipe], [], [], seconds)[0] else ""
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    answer: dict[str, Any] = json.loads(line or '{"ending": "it did not end"}')
    return answer
