"""The criteria that a task cites, on a line such as `_Requirements: 1.1, 2.3-2.5, 4_`."""

import re
from collections.abc import Iterator, Sequence

from shallnot.api import Requirement

# The label gets translated. Other labels, such as `Depends:`, are followed by the numbers of tasks.
_LABELLED = re.compile(
    r"(?i)(?:\b(?:requirements?|reqs?|anforderungen|requisitos?|requisiti|exigences?|требования)\b"
    r"|要件|需求|要求|요구 ?사항)[ *_]*+(?:[:：][ *_]*+|(?=\d++\.\d))((?:NFR|R?\d).*)"
)
_NUMBER = r"(?:NFR-)?\d{1,9}+(?:\.\d{1,9}+)*+[a-z]?(?![a-z])"
_NUMBER_OR_RANGE = re.compile(rf"(?<![\w.])R?({_NUMBER})(?: ?[-–~〜] ?R?({_NUMBER}))?")
_REMARK = re.compile(r"\([^()]*+\)")


def cited_by_task(text: str, criteria: Sequence[Requirement]) -> Iterator[Requirement]:
    """The number of a group cites all its criteria."""
    numbers = [criterion.id.rpartition("/")[2] for criterion in criteria]
    for listed in _LABELLED.findall(text):
        for first, last in _NUMBER_OR_RANGE.findall(_REMARK.sub("", listed)):
            if "." in first and last.isdigit():
                last = f"{first.rpartition('.')[0]}.{last}"
            starts, ends = _positions(first, numbers), _positions(last or first, numbers)
            if starts and ends:
                yield from criteria[starts[0] : ends[-1] + 1]


def _positions(cited: str, numbers: Sequence[str]) -> list[int]:
    return [index for index, number in enumerate(numbers) if f"{number}.".startswith(f"{cited}.")]
