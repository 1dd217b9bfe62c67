"""The words in which two texts differ."""

import re
from collections import Counter
from collections.abc import Iterator
lazy import difflib

# Some scripts have no spaces, and there each letter is a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
# Not compiled here, as that takes milliseconds which most runs can do without.
_TOKEN = rf"[{_UNSPACED}]|\s+|[^\s{_UNSPACED}]+"
# Beyond this, the search for every edit takes too long, and all that lies between the first and last is one.
_MOST_TOKENS = 2000
_MOST_REPEATS = 20
_CONTEXT = 30

#: Text that both sides have, and after it what went and what came.
type Edit = tuple[str, str, str]


def edits_between(before: str, after: str) -> list[Edit]:
    """Each edit, with the common text that leads up to it. The last entry may have only common text."""
    edits: list[Edit] = []
    for same, went, came in _blocks(re.findall(_TOKEN, before), re.findall(_TOKEN, after)):
        if edits and same.isspace() and (went or came):
            # Neighbouring words are one edit.
            lead, earlier_went, earlier_came = edits.pop()
            same, went, came = lead, earlier_went + same + went, earlier_came + same + came
        edits.append((same, went, came))
    return edits


def _blocks(old: list[str], new: list[str]) -> Iterator[Edit]:
    start = _common(old, new)
    end = _common(old[start:][::-1], new[start:][::-1])
    same, rest = "".join(old[:start]), "".join(old[len(old) - end :])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    codes = [("replace", 0, len(old), 0, len(new))]
    if len(old) + len(new) <= _MOST_TOKENS:
        # Anchoring on every space, or on a word that is repeated as often, takes cubic time.
        counts = Counter(new)
        matcher = difflib.SequenceMatcher(
            lambda token: counts[token] > _MOST_REPEATS, old, new, autojunk=False
        )
        codes = list(matcher.get_opcodes())
    for kind, old_start, old_end, new_start, new_end in codes:
        if kind == "equal":
            same += "".join(old[old_start:old_end])
        else:
            yield same, "".join(old[old_start:old_end]), "".join(new[new_start:new_end])
            same = ""
    if same + rest:
        yield same + rest, "", ""


def _common(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), min(len(one), len(other)))


def near_the_edits(edits: list[Edit], context: int = _CONTEXT) -> list[Edit]:
    """The same edits, with only so many characters of common text on either side of each."""
    kept = []
    for index, (same, went, came) in enumerate(edits):
        head = same[:context] if index else ""
        tail = same[-context:] if went or came else ""
        if len(same) > len(head) + len(tail) + 1:
            same = f"{head}…{tail}"
        kept.append((same, went, came))
    return kept


def excerpts(before: str, after: str, limit: int) -> tuple[str, str]:
    """Both texts or, if one is longer than `limit`, the parts of them that differ."""
    if max(len(before), len(after)) <= limit or not (before and after) or before == after:
        return before, after
    edits = near_the_edits(edits_between(before, after))
    return "".join(same + went for same, went, _ in edits), "".join(same + came for same, _, came in edits)
