"""What names and operands say about an assertion, in any language."""

import re
from collections.abc import Sequence
from functools import lru_cache

from shallnot.api.runners.surveying import Role

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_ASSERTING_WORDS = frozenset(
    {"assert", "asserts", "expect", "expects", "should", "raises", "throws", "snapshot"}
)
_CHECKING_WORDS = frozenset(
    {"check", "compare", "confirm", "ensure", "fail", "must", "test", "validate", "verify", "wait"}
)
_STRING = r""""(?:\\.|[^"\\$])*+"|'(?:\\.|[^'\\])*+'|`[^`$]*+`"""
_KEYWORD = r"(?i:true|false|null|nil|none|undefined|not|and|or|is|in)\b"
_LITERAL = re.compile(rf"(?:{_STRING}|\d[\w.]*+|{_KEYWORD}|[-+*/%<>=!&|()\[\]{{}},\s])++")
_COMPARISON = re.compile(
    r"(?:assert_?|to|is|should)?(?:be)?(?:not)?(?:strict|deep|deepstrict)?"
    r"(?:|that|equals?|equalto|same|true|truthy|false|falsy|ok|null|nil|(?:is)?(?:not)?none|is|defined)"
)
_ONLY_ASSERTS = re.compile(
    r"(?i)assert(?:ions|that)?|expect|chai|require|soft|strict|t|to|be|not|deep|is|as|resolves"
)
_OF_ONE_VALUE = re.compile("(?:assert_?|that|true|truthy|false|falsy|ok|null|nil|none|defined)$")
_NEGATION = re.compile("not|false|falsy")
_EVERYDAY_METHODS = frozenset(
    {"get", "put", "post", "delete", "open", "read", "write", "close", "next", "apply", "accept", "build"}
    | {"test", "string", "tostring", "error", "equals", "hashcode", "compareto", "compare"}
)
_FAILURE = re.compile(
    r"Assert|Fail|Expect|Mismatch|^(?:(?:Runtime|Value|IllegalState)?(?:Error|Exception)|[^A-Z].*|)$"
)
_SUPPORT_PATH = re.compile(r"(?i)test|spec|helper|support|fixture|assert|matcher|e2e")


@lru_cache(maxsize=4096)
def sounds_asserting(name: str) -> bool:
    """Such as `assertValid`, `assert_called_once` or `shouldBe`."""
    words = _WORD.findall(name)
    return name.lower().startswith("assert") or not _ASSERTING_WORDS.isdisjoint(map(str.lower, words))


@lru_cache(maxsize=4096)
def sounds_checking(name: str) -> bool:
    """Such as `check_shape`. It may be the code under test too, so it counts only if its result is unused."""
    if name in ("test", "skipTest", "waitFor", "Wait"):
        return False
    return not _CHECKING_WORDS.isdisjoint(map(str.lower, _WORD.findall(name)))


def may_be_helper(method: str) -> bool:
    """Whether a call on some other object may be meant for a helper. Every stand-in has these methods too."""
    return method.lower() not in _EVERYDAY_METHODS


def raises_failure(error: str) -> bool:
    """Whether throwing this fails a test on purpose. An error of a special kind is a stand-in's answer."""
    return _FAILURE.search(error) is not None


def supports_tests(path: str) -> bool:
    """Whether a file in a test root is one of the tests or their helpers, rather than the code under test."""
    return _SUPPORT_PATH.search(path) is not None


def weigh(names: Sequence[str], operands: Sequence[str]) -> Role:
    """Whether an assertion can fail, given the names in its chain of calls and their operands' source."""
    literal = bool(operands) and all(map(_LITERAL.fullmatch, operands))
    same = len(operands) == 2 and operands[0] == operands[1] and re.fullmatch(r"\w[\w.]*", operands[0])
    if not ((literal or same) and _COMPARISON.fullmatch(names[-1].lower())):
        return Role.ASSERTION
    if (
        len(names) > 2
        and names[0] not in ("org", "kotlin")
        and not all(map(_ONLY_ASSERTS.fullmatch, names[:-1]))
    ):
        # The literals lead to what is checked, as in `get("/health").exchange().expectStatus().isOk()`.
        return Role.ASSERTION
    if len(operands) == 1 and not _OF_ONE_VALUE.search(names[-1].lower()):
        return Role.ASSERTION  # the other value is its receiver, as in `total.should.equal(1)`
    is_negated = len(_NEGATION.findall(" ".join(names).lower())) % 2 == 1
    always_fails = _is_false(operands) != is_negated
    if always_fails:
        # `expect(true).toBe(false)` is how some tests fail on reaching a line.
        return Role.ASSERTION
    return Role.CONSTANT


def _is_false(operands: Sequence[str]) -> bool:
    values = [operand.lower() for operand in operands if operand[0] not in "\"'`"] or list(operands)
    if len(values) == 1:
        return values[0] in ("false", "0", "not true", "!true")
    are_simple = all(re.fullmatch(r"""\w+|["'].*""", value) for value in values[:2])
    return are_simple and values[0] != values[1]
