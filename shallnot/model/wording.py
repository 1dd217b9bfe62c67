"""What a text says, apart from how it is typeset."""

import re

from shallnot.model.specs import Requirement

_PLAIN_SIGNS = str.maketrans("‘’‚‹›“”„«»‐‑−–—", "'''''\"\"\"\"\"-----", "`")
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]{0,500}+)"|'((?:[^']|(?<=\w)'(?=\w)){0,500}+)')(?!\w)""")
# Without its quotes, this would be another value or none.
_LITERAL = re.compile(r"(?![^\W\d]).*|true|false|null|none", re.IGNORECASE)
_FINAL_STOP = re.compile(r"(?<=[^\s.])\.(?!\S)|。|;(?= ?\}|$)|,(?= ?[)\]}])")
_TOKEN = re.compile(r"\d++(?:\.\d++)++|\w++|\S")


def wording_of(requirement: Requirement) -> str:
    """The same for two requirements that demand the same."""
    title = ""
    if not requirement.title_is_name:
        title = requirement.title.removesuffix(":")
    text = f"{title} {requirement.statement} {requirement.details}"
    for remark in requirement.remarks:
        text = text.replace(remark, "", 1)
    return wording(text)


def says_the_same(one: Requirement, other: Requirement) -> bool:
    return one.text == other.text or wording_of(one) == wording_of(other)


def wording(text: str) -> str:
    """The words, digits and signs of a text, without its quotes, final stops and spacing."""
    if "`" in text or not text.isascii():
        text = text.translate(_PLAIN_SIGNS).replace("…", "...")
    if '"' in text or "'" in text:
        text = _QUOTED.sub(_without_quotes, text)
    return " ".join(_TOKEN.findall(_FINAL_STOP.sub(" ", text.strip())))


def _without_quotes(match: re.Match[str]) -> str:
    quoted = match[0][1:-1]
    if _LITERAL.fullmatch(quoted):
        return '"{}"'.format(quoted.replace(" ", "␣"))
    return f" {quoted} "
