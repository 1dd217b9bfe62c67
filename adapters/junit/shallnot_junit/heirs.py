"""Finds a class under which an inherited test runs."""

import re
from collections.abc import Mapping
from pathlib import Path


def heir_of(base: str, method: str, texts: Mapping[str, str]) -> str | None:
    """The full name of a class that can run, and that inherits the method from `base` as it is.

    `texts` holds the files of the tests, by their paths.
    """
    bases = [re.split(r"[.$]", base)[-1]]
    for name in bases:
        for path, text in sorted(texts.items()):
            heir = Path(path).stem
            declaration = re.search(rf"(\babstract\s+)?class\s+{re.escape(heir)}\b[^{{]*\b{name}\b", text)
            if not declaration or heir in bases or re.search(rf"\b{re.escape(method)}\b", text):
                continue
            if not declaration[1]:
                return ".".join([*re.findall(r"(?m)^package\s+([\w.]+)", text)[:1], heir])
            bases.append(heir)
    return None
