"""A pytest plugin that carries `@pytest.mark.verifies("REQ-1~1")` into JUnit XML, for shallnot."""

# `shallnot init` copies what follows into a conftest.py. So it needs nothing but pytest, takes no name
# that a project might use, suits an older Python and pytest, and does no harm when it is loaded twice.
import threading
import typing

import pytest


class ShallnotMarkers:
    """Writes `verifies` markers, and how a test's call ended, as case properties."""

    def __init__(self) -> None:
        self.calls: dict[str, str] = {}
        self.with_passed_subtest: set[str] = set()
        self.with_failed_thread: set[str] = set()

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> typing.Any:
        def note(error: threading.ExceptHookArgs) -> None:
            if error.exc_type is AssertionError:
                self.with_failed_thread.add(item.nodeid)
            earlier(error)

        earlier, threading.excepthook = threading.excepthook, note
        yield
        if threading.excepthook is note:
            threading.excepthook = earlier

    def pytest_runtest_logreport(self, report: typing.Any) -> None:
        if report.passed and hasattr(report, "context"):
            self.with_passed_subtest.add(report.nodeid)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.copy_markers(item)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> typing.Any:
        self.copy_markers(item)
        report = (yield).get_result()
        if report.when == "call":
            xpassed = report.passed and hasattr(report, "wasxfail")
            self.calls[item.nodeid] = "xpassed" if xpassed else report.outcome
        elif report.when == "teardown":
            # A failed attempt, an unexpected pass and `--setup-only` all look clean.
            call = self.calls.pop(item.nodeid, "not-run")
            if call == "passed" and item.nodeid in self.with_failed_thread:
                call = "thread-failed"
            names = [name for name, _ in report.user_properties]
            if "verifies" in names or "[verifies" in item.name:
                report.user_properties.append(("shallnot.call", call))
                if item.nodeid in self.with_passed_subtest:
                    report.user_properties.append(("shallnot.subtest", "passed"))

    def copy_markers(self, item: pytest.Item) -> None:
        for marker in item.iter_markers("verifies"):
            tag = ("verifies", ", ".join(map(str, marker.args)))
            if tag not in item.user_properties:
                item.user_properties.append(tag)


@pytest.hookimpl(specname="pytest_configure")
def pytest_configure_shallnot(config: pytest.Config) -> None:
    if not config.pluginmanager.has_plugin("shallnot-markers"):
        config.addinivalue_line("markers", "verifies(*refs): requirements it verifies")
        config.pluginmanager.register(ShallnotMarkers(), "shallnot-markers")
