"""The one decision on whether a test can fail."""

from collections import defaultdict

from shallnot.model.sources import Body, Flaw, Helpers, Mark, SourceTest

#: A file, and a name in it.
type _Function = tuple[str, str]
#: In place of a file: the name as every file that does not define it sees it.
_ANY_FILE = ""


class Hollowness:
    """Knows which helpers assert, or call one that does. Of namesakes one is enough, as any may be meant."""

    def __init__(self, helpers: Helpers, *, whole: bool = True) -> None:
        """Unless the helpers are the `whole` project's, a check that is not among them settles nothing."""
        self._whole = whole
        self._defined: set[_Function] = set()
        for file, file_helpers in helpers.items():
            for helper in file_helpers:
                self._defined.add((file, helper.name))
                if helper.shared:
                    self._defined.add((_ANY_FILE, helper.name))
        self._asserting = self._find_asserting(helpers)

    def why(self, test: SourceTest) -> str | None:
        """Says why the test cannot fail for its requirement. One that never runs is left alone."""
        if test.mark is Mark.EXPECTED_TO_FAIL:
            return "is marked as expected to fail"
        if test.body is None or test.waiver or test.mark in (Mark.SKIPPED, Mark.TODO):
            return None
        if self.asserts(test):
            return None
        return test.body.flaw.value

    def asserts(self, test: SourceTest) -> bool:
        """Whether its body asserts or may, by itself or through a helper."""
        if test.body is None or self._is_in_doubt(test.file, test.body):
            return True
        return not self._asserting.isdisjoint(self._callees(test.file, test.body))

    def _find_asserting(self, helpers: Helpers) -> set[_Function]:
        callers: dict[_Function, list[_Function]] = defaultdict(list)
        pending = []
        for file, file_helpers in helpers.items():
            for helper in file_helpers:
                function = file, helper.name
                if helper.shared:
                    callers[function].append((_ANY_FILE, helper.name))
                if helper.body is None or self._is_in_doubt(file, helper.body):
                    pending.append(function)
                    continue
                for callee in self._callees(file, helper.body):
                    if callee == function:
                        # A method that calls its namesake calls its base class's.
                        callee = _ANY_FILE, helper.name
                    callers[callee].append(function)
        asserting = set()
        while pending:
            function = pending.pop()
            if function not in asserting:
                asserting.add(function)
                pending += callers[function]
        return asserting

    def _is_in_doubt(self, file: str, body: Body) -> bool:
        """Whether it cannot be read, or calls a check that is defined out of sight."""
        if body.flaw is Flaw.UNREADABLE:
            return True
        return self._whole and any(self._resolve(file, name) not in self._defined for name in body.checks)

    def _callees(self, file: str, body: Body) -> list[_Function]:
        return [self._resolve(file, name) for name in body.calls]

    def _resolve(self, file: str, name: str) -> _Function:
        if (file, name) in self._defined:
            return file, name
        return _ANY_FILE, name
