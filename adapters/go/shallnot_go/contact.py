"""What a test's source shows of its contact with the product, beside the functions that it runs."""

import re
from collections.abc import Collection, Iterable, Mapping

from shallnot.api import SourceFile
from shallnot.api.runners import Subject
from shallnot_go.outlines import outline

_LOOKS_AROUND = re.compile(
    r"\b(?:exec|embed|parser|packages|build|filepath|ioutil|fs|http|net|testscript)\.|\bos\.[A-Z]"
)
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|`[^`]*`|//.*')
_LOCAL = re.compile(r"\b(\w+) := func\(")


def declarations_in(files: Iterable[SourceFile]) -> dict[str, str]:
    """The source of each name at the top of these files, without what they import."""
    sections = [section for file in files for section in outline(file).sections if section.shared]
    declared: dict[str, str] = {}
    for section in sections:
        for name in section.names:
            declared[name] = declared.get(name, "") + section.text
    return declared


def has_other_contact(subject: Subject, product: Collection[str], helpers: Mapping[str, str]) -> bool:
    """`product` has the names that the product declares, and those of the project's packages."""
    texts, read = [subject.basis], set(_LOCAL.findall(subject.text))
    while texts:
        code = _STRING_OR_COMMENT.sub("", texts.pop())
        words = set(re.findall(r"(?<![\w.])\w+", code)) - read
        if _LOOKS_AROUND.search(code) or not words.isdisjoint(product):
            return True
        # A helper's type may have methods.
        words.update(set(re.findall(r"\.(\w+)", code)).intersection(helpers) - read)
        read |= words
        texts += [helpers[word] for word in words if word in helpers]
    return False


def mocked_call(subject: Subject, product: Collection[str]) -> str:
    """A variable of the product that the test sets to a function of its own, and then calls itself."""
    for name in re.findall(r"(?m)^\s*([\w.]+) = func\(", subject.text):
        if name.partition(".")[0] in product and re.search(rf"(?<![\w.]){re.escape(name)}\(", subject.text):
            return str(name)
    return ""
