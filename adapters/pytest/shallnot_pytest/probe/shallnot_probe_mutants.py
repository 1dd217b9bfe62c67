"""Breaks one function of the product, in memory."""

from __future__ import annotations

import contextlib
import copy
import datetime
import enum
import functools
import gc
import inspect
import numbers
import pathlib
import re
import sys
from types import CodeType, FunctionType
from typing import Any

from shallnot_probe_tracing import Sides

DEEPEST = 4
MOST_ITEMS = 200
SOMETHING = "shallnot"


class Mutant:
    def __init__(self, key: str, mutation: str, sides: Sides) -> None:
        self.mutation = mutation
        self.functions = functions_by_key(len(sys.modules), sides).get(key, [])
        #: The first wrong value and the right one, once it has taken effect.
        self.effect: list[str] | None = None

    def switch_on(self) -> None:
        """Swaps the code inside each function, so that every name for it is affected."""
        for function in self.functions:
            code = function.__code__
            real = FunctionType(code, function.__globals__, None, function.__defaults__, function.__closure__)
            real.__kwdefaults__, real.__annotations__ = function.__kwdefaults__, function.__annotations__
            vars(function).setdefault("__wrapped__", real)
            is_async = bool(code.co_flags & inspect.CO_COROUTINE)
            function.__code__ = code_that_calls(
                functools.partial(self.call_async if is_async else self.call, real), code
            )

    def call(self, real: FunctionType, *arguments: Any, **keywords: Any) -> Any:
        if self.mutation == "skip":
            self.effect = ["", ""]
            return None
        return self.spoiled(real(*arguments, **keywords))

    async def call_async(self, real: FunctionType, *arguments: Any, **keywords: Any) -> Any:
        if self.mutation == "skip":
            return self.call(real)
        return self.spoiled(await real(*arguments, **keywords))

    def spoiled(self, right: Any) -> Any:
        wrong = right
        with contextlib.suppress(Exception):
            if self.mutation == "skew":
                wrong = skewed(right, 0)
            elif self.mutation == "empty":
                wrong = None
            else:
                wrong = reshaped(right)
        if wrong is not right and self.effect is None:
            self.effect = [shown(wrong), shown(right)]
        return wrong


@functools.lru_cache(maxsize=1)
def functions_by_key(_modules_loaded: int, sides: Sides) -> dict[str, list[FunctionType]]:
    functions: dict[str, list[FunctionType]] = {}
    for value in gc.get_objects():
        if type(value) is FunctionType and sides.of(value.__code__.co_filename) == "product":
            code = value.__code__
            functions.setdefault(f"{code.co_firstlineno} {code.co_name} {code.co_filename}", []).append(value)
    return functions


def code_that_calls(target: Any, replaced: CodeType) -> CodeType:
    """A function's new code must close over as many variables as its old."""
    cells = "".join(f"cell{index}, " for index in range(len(replaced.co_freevars)))
    declaring, calling = ("async def", "await ") if replaced.co_flags & inspect.CO_COROUTINE else ("def", "")
    source = (
        f"def outer({cells}):\n"
        f"    {declaring} inner(*arguments, **keywords):\n"
        f"        lambda: ({cells})\n"
        f"        return {calling}'target'.__call__(*arguments, **keywords)\n"
        "    return inner"
    )
    scope: dict[str, Any] = {}
    exec(source, scope)
    code: CodeType = scope["outer"](*replaced.co_freevars).__code__
    return code.replace(co_consts=tuple(target if value == "target" else value for value in code.co_consts))


def skewed(value: Any, depth: int) -> Any:
    """Another value of the same type, or the value itself if there is none."""
    if isinstance(value, enum.Enum):
        return next((member for member in type(value) if member is not value), value)
    if isinstance(value, bool):
        return not value
    if isinstance(value, numbers.Number):
        number: Any = value
        following = type(number)(number - 1 if number == -1 else number + 1)
        # Adding changes nothing of what is infinite or no number.
        return following if str(following) != str(number) else type(number)(1)
    if isinstance(value, str):
        return type(value)(shifted(value))
    if isinstance(value, bytes):
        return shifted(value.decode("latin-1")).encode("latin-1")
    if isinstance(value, (datetime.date, datetime.timedelta)):
        return value + datetime.timedelta(days=1)
    if isinstance(value, pathlib.PurePath):
        return value.with_name(shifted(value.name))
    if depth >= DEEPEST:
        return value
    # A part that cannot be changed must not keep the others as they are.
    with contextlib.suppress(Exception):
        return skewed_container(value, depth + 1)
    return value


def skewed_container(value: Any, depth: int) -> Any:
    if isinstance(value, dict):
        changed = copy.copy(value)
        changed.update({key: skewed(item, depth) for key, item in list(value.items())[:MOST_ITEMS]})
        changed.setdefault(SOMETHING, SOMETHING)
        return changed
    if isinstance(value, tuple):
        # Its length stays, since callers unpack it.
        items = [skewed(item, depth) for item in value]
        return getattr(type(value), "_make", type(value))(items or [SOMETHING])
    if isinstance(value, (list, set, frozenset)):
        items = [skewed(item, depth) for item in list(value)[:MOST_ITEMS]]
        return type(value)([*items, *(list(value)[-1:] or [SOMETHING])])
    if value is None or callable(value) or inspect.ismodule(value):
        return value
    names = [*getattr(value, "__dict__", ()), *getattr(type(value), "__slots__", ())]
    changed = value
    for name in names:
        with contextlib.suppress(Exception):
            right = getattr(value, name)
            wrong = skewed(right, depth)
            if wrong is not right:
                changed = copy.copy(value) if changed is value else changed
                object.__setattr__(changed, name, wrong)
    return changed


def shifted(text: str) -> str:
    def following(letter: re.Match[str]) -> str:
        return {"z": "a", "Z": "A", "9": "0"}.get(letter[0]) or chr(ord(letter[0]) + 1)

    changed = re.sub(r"[a-zA-Z0-9]", following, text)
    return changed if changed != text else f"{text}x"


def reshaped(value: Any) -> Any:
    if value is None:
        return SOMETHING
    if isinstance(value, dict) and value:
        return {shifted(str(key)): item for key, item in value.items()}
    return value


def shown(value: Any) -> str:
    try:
        return re.sub(r" at 0x[0-9a-f]+", "", repr(value))[:200]
    except Exception:
        return f"a {type(value).__name__}"
