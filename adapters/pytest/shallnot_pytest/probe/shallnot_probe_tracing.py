"""Records what a test touches of the product."""

from __future__ import annotations

import functools
import inspect
import os
import re
import sys
import threading
import traceback
from types import CodeType, FrameType
from typing import Any

import pytest

PRODUCT, TESTS, OTHER = "product", "tests", "other"
CONSTRUCTORS = ("__init__", "__new__", "__post_init__", "__attrs_post_init__", "__init_subclass__")
# By these, a test can look at the project without calling it, also while its module is imported.
LOOKS_AROUND = re.compile(
    r"\b(?:open|read_text|read_bytes|r?glob|iterdir|exists|isfile|isdir|is_file|is_dir|listdir|scandir|walk|stat"
    r"|__file__|subprocess|importlib|import_module|__import__|importorskip|pkgutil|runpy|pytester|testdir)\b"
)
STARTS_OR_CONNECTS = (
    "subprocess.",
    "os.system",
    "os.exec",
    "os.fork",
    "os.posix_spawn",
    "socket.connect",
    "ctypes.",
)
GENERATORS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


class Sides:
    """Tells whose a file is."""

    def __init__(self, top: str, tests: list[str], product: list[str]) -> None:
        self.top = os.path.join(top, "")
        self.tests = set(tests)
        self.product = set(product)
        folders = {os.path.dirname(path) for path in product if path.endswith("/__init__.py")}
        #: The product may be installed elsewhere too, under these names.
        self.packages = {
            os.path.basename(folder) for folder in folders if os.path.dirname(folder) not in folders
        }
        self.packages.update(
            os.path.basename(path)[:-3] for path in product if os.path.dirname(path) not in folders
        )
        self.of = functools.lru_cache(maxsize=None)(self.find)

    def find(self, file: str) -> str:
        path = os.path.realpath(file)
        if file.startswith("<"):
            return OTHER
        if path in self.tests:
            return TESTS
        is_installed = re.search(r"-packages/|/lib/python\d", path)
        return PRODUCT if path in self.product or (path.startswith(self.top) and not is_installed) else OTHER

    def owns(self, module: object) -> bool:
        return self.of(str(getattr(module, "__dict__", {}).get("__file__") or "<none>")) == PRODUCT

    def is_name_in_product(self, module: str) -> bool:
        return module.partition(".")[0] in self.packages or self.owns(sys.modules.get(module))

    def is_own_assertion(self, error: BaseException) -> bool:
        if not isinstance(error, (AssertionError, pytest.fail.Exception)):
            return False
        sides = [self.of(frame.f_code.co_filename) for frame, _ in traceback.walk_tb(error.__traceback__)]
        return [TESTS, *(side for side in sides if side != OTHER)][-1] == TESTS


class Tracer:
    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        self.in_body = False
        self.mocked = ""
        self.functions: dict[CodeType, dict[str, Any]] = {}
        self.test_code: dict[CodeType, dict[str, Any]] = {}
        self.touched_outside = False

    def __enter__(self) -> None:
        sys.addaudithook(self.audit)
        threading.setprofile(self.profile)
        sys.setprofile(self.profile)

    def __exit__(self, *_: object) -> None:
        sys.setprofile(None)

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith(STARTS_OR_CONNECTS):
            self.touched_outside = True
        elif event == "open" and self.in_body and isinstance(arguments[0], (str, os.PathLike)):
            path = os.path.abspath(arguments[0])
            self.touched_outside |= self.sides.of(path) == PRODUCT and "__pycache__" not in path

    def profile(self, frame: FrameType, event: str, value: object) -> None:
        code = frame.f_code
        if event == "call":
            side = self.sides.of(code.co_filename)
            if side == PRODUCT:
                self.enter(frame)
            elif side == TESTS and code not in self.test_code:
                self.test_code[code] = frame.f_globals
                self.look_for_mock(frame, lambda value: getattr(value, "__code__", None) is code)
            elif code.co_name == "__call__" and code.co_filename.endswith("mock.py") and code.co_argcount:
                mock = frame.f_locals[code.co_varnames[0]]
                self.look_for_mock(frame, lambda value: is_or_holds(value, mock), mock)
        elif event == "return" and value is not None and code in self.functions:
            self.functions[code]["has_keys"] |= isinstance(value, dict)
            self.functions[code]["returns"] = True

    def enter(self, frame: FrameType) -> None:
        code = frame.f_code
        known = self.functions.get(code)
        if known and known["depth"] == 0 and known["is_called"]:
            return
        if not code.co_flags & inspect.CO_OPTIMIZED:
            # A module or a class is being loaded, so something asks for it.
            self.touched_outside |= self.in_body
            return
        callers = (
            [caller.f_code for caller, _ in traceback.walk_stack(frame.f_back)]
            if not known or known["calls"] < 5
            else None
        )
        if known is None:
            known = self.functions[code] = {
                "depth": 99,
                "is_called": False,
                "returns": False,
                "has_keys": False,
                "calls": 0,
            }
        if callers is not None:
            known["calls"] += self.in_body
            depth = sum(
                self.sides.of(caller.co_filename) == PRODUCT and caller.co_name != "<module>"
                for caller in callers
            )
            is_called = self.in_body and code.co_name not in CONSTRUCTORS
            if is_called >= known["is_called"]:
                known["depth"] = depth if is_called > known["is_called"] else min(depth, known["depth"])
                known["is_called"] = is_called

    def reached(self) -> list[dict[str, Any]]:
        return [
            {
                "name": getattr(code, "co_qualname", code.co_name).replace("<locals>.", ""),
                "file": os.path.realpath(code.co_filename),
                "line": code.co_firstlineno,
                "key": f"{code.co_firstlineno} {code.co_name} {code.co_filename}",
                "depth": known["depth"],
                "is_called": known["is_called"],
                "mutations": mutations_for(code, known),
            }
            for code, known in list(self.functions.items())
        ]

    def look_for_mock(self, frame: FrameType, is_it: Any, mock: Any = None) -> None:
        """Notes the product's function in whose place stands what the test's own code has just called."""
        caller = frame.f_back
        while caller and (
            caller.f_code.co_filename == "<string>" or caller.f_code.co_filename.endswith("mock.py")
        ):
            caller = caller.f_back
        if (
            self.mocked
            or not self.in_body
            or caller is None
            or self.sides.of(caller.f_code.co_filename) != TESTS
        ):
            return
        if any(
            self.sides.of(outer.f_code.co_filename) == PRODUCT for outer, _ in traceback.walk_stack(caller)
        ):
            return
        # The test must reach it by the function's name, and not by a variable of its own for the mock.
        for name in caller.f_code.co_names:
            for holder in self.holders(caller):
                if is_it(getattr(holder, "__dict__", {}).get(name)) and self.defines(holder, name):
                    self.mocked = name
        parent = vars(mock).get("_mock_new_parent") if mock is not None else None
        imitated = parent is not None and vars(parent).get("_spec_class")
        if imitated and self.defines(imitated, vars(mock)["_mock_new_name"]):
            self.mocked = vars(mock)["_mock_new_name"]

    def holders(self, caller: FrameType) -> list[Any]:
        modules = [module for module in list(sys.modules.values()) if self.sides.owns(module)]
        classes = [
            value for module in modules for value in list(vars(module).values()) if type(value) is type
        ]
        return [*modules, *classes, *caller.f_locals.values()]

    def defines(self, holder: Any, name: str) -> bool:
        owner = holder if inspect.ismodule(holder) or inspect.isclass(holder) else type(holder)
        module = owner if inspect.ismodule(owner) else sys.modules.get(owner.__module__)
        if module is None or not self.sides.owns(module):
            return False
        return re.search(rf"\bdef {re.escape(name)}\(", inspect.getsource(module)) is not None

    def has_other_contact(self, items: list[pytest.Item], basis: str) -> bool:
        if self.touched_outside or LOOKS_AROUND.search(basis):
            return True
        words = set(re.findall(r"\w+", basis))
        scopes = [(words, vars(getattr(items[0], "module", pytest)))]
        scopes += [
            ({*code.co_names, *filter(is_text, code.co_consts)}, names)
            for code, names in list(self.test_code.items())
        ]
        for used, names in scopes:
            # A name may also be that of a module, as in an import or in the target of a patch.
            if any(LOOKS_AROUND.fullmatch(word) or self.sides.is_name_in_product(word) for word in used):
                return True
            if any(self.is_from_product(word, names[word]) for word in used if word in names):
                return True
        return False

    def is_from_product(self, name: str, value: Any) -> bool:
        kind = value if inspect.isclass(value) else type(value)
        origins = [getattr(base, "__module__", "") for base in kind.__mro__]
        if inspect.ismodule(value) or inspect.isfunction(value):
            origins.append(value.__name__ if inspect.ismodule(value) else value.__module__)
        if any(self.sides.is_name_in_product(str(origin)) for origin in origins):
            return True
        is_data = not (inspect.ismodule(value) or callable(value))
        return is_data and any(
            vars(module).get(name) is value
            for module in list(sys.modules.values())
            if self.sides.owns(module)
        )


def mutations_for(code: CodeType, known: dict[str, Any]) -> list[str]:
    if code.co_flags & GENERATORS or code.co_name.startswith("<") or code.co_name == "__new__":
        return []
    if known["returns"]:
        return ["skew", "empty", "reshape"] if known["has_keys"] else ["skew", "empty"]
    return ["skip"] if code.co_name.startswith("__") else ["skip", "reshape"]


def is_or_holds(value: Any, mock: Any) -> bool:
    """With `autospec`, a function stands in front of the mock."""
    return value is mock or (inspect.isfunction(value) and vars(value).get("mock") is mock)


def is_text(value: object) -> bool:
    return isinstance(value, str)
