"""Finds what the grammar of declarations passed over, and must not be lost in silence."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence

from shallnot.api.specs.markdown.blocks import Block, BlockKind
from shallnot.api.specs.markdown.openings import Grammar
from shallnot.api.specs.markdown.phrases import demands, runs_on, says_retired
from shallnot.api.specs.markdown.source import front_matter_of
from shallnot.model.base import Location
from shallnot.model.specs import SpecFault, SpecFile

_TEXT = (BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.ROW)
# A name with a digit in it, any labels, and then a separator or the start of a new sentence.
_NAME_AND_START = re.compile(
    r"(?<![\w/#.~-])(?P<name>(?=[\w.-]{0,60}\d)[^\W\d_](?:\w|[.-](?=\w)){1,80}+)(?:~\d++)?+[`*\]]{0,3}+"
    r"(?P<labels>(?: ?[(\[][^()\[\]\n]{0,60}+[)\]]){0,3}+)"
    r"(?:[ \t]*+[:：|—–\t]|[ \t]++-[ \t]|[.)]?+\s++(?=[A-Z])(?!SHALL|MUST|[A-Z]++-))"
)
_CODE = re.compile(r"`[^`\s]*+\s[^`]*+`|(`[^`\s]*+`)")
_SENTENCE_END = re.compile(r"[.;!?](?:\s|$)|[。；]")
_LOWER_CASE_MODAL = re.compile(r"(?i)\b(?:shall|must)\b")
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7}|>{7})(?: |$)")
_ID_KEY = re.compile(r"""(?im)^(?:req(?:uirement)?[_-]?)?id[ \t]*[:=][ \t]*["']?([^\s"'~]+)""")
_SIGHT = 400


def stray_ids(
    blocks: Iterable[Block], known: Container[str], grammar: Grammar, path: str
) -> Iterator[SpecFault]:
    """Each ID that is followed by a demand, wherever it stands. `known` are those that the file declares."""
    for block in blocks:
        if block.kind not in _TEXT or not _LOWER_CASE_MODAL.search(block.marked):
            continue
        text = _CODE.sub(lambda code: code[1] or re.sub(r"[^\n]", "_", code[0]), _text_of(block))
        for match in _NAME_AND_START.finditer(text):
            name = match["name"]
            if (
                name not in known
                and grammar.is_id(name)
                and not grammar.is_standard(name)
                and _declares(match)
            ):
                line = block.lines[min(text.count("\n", 0, match.start()), len(block.lines) - 1)]
                message = (
                    f"{name} is followed by a demand, but is declared nowhere; start a line of its own with "
                    f"`- {name}: statement`, or put it in backticks with its text if it is no requirement"
                )
                yield SpecFault(
                    message=message, location=Location(file=path, line=line), unless_declared=name
                )


def _text_of(block: Block) -> str:
    if block.kind is BlockKind.ROW:
        return block._replace(marked=" | ".join(cell for _, cell in block.cells).replace("\n", " ")).text
    return block.text


def _declares(match: re.Match[str]) -> bool:
    """Whether a demand follows in the same sentence, and nothing marks the ID as a mention."""
    before = match.string[max(match.start() - _SIGHT, 0) : match.start()].rpartition("\n")[2]
    is_in_brackets = before.count("(") > before.count(")")
    if is_in_brackets or runs_on(before.rstrip("`*[ ")) or says_retired(match["labels"]):
        return False
    rest = match.string[match.end() : match.end() + _SIGHT]
    return demands(_SENTENCE_END.split(rest, maxsplit=1)[0])


def id_in_front_matter(file: SpecFile, blocks: Sequence[Block], grammar: Grammar) -> Iterator[SpecFault]:
    """For a file that declares nothing. Some teams keep one file for each requirement."""
    front_matter = front_matter_of(file.text)
    key = _ID_KEY.search(front_matter)
    if not (key and grammar.is_id(key[1])) or grammar.is_standard(key[1]):
        return
    if any(map(says_retired, re.findall(r"(?im)^status[ \t]*[:=](.*)", front_matter))):
        return
    if demands(front_matter) or any(demands(block.text) for block in blocks if block.kind in _TEXT):
        message = (
            f"{key[1]} stands in front matter, which declares nothing; add the heading `# {key[1]}: Title`"
        )
        location = Location(file=file.path, line=front_matter.count("\n", 0, key.start()) + 1)
        yield SpecFault(message=message, location=location, unless_declared=key[1])


def conflict_markers(file: SpecFile, blocks: Sequence[Block]) -> Iterator[SpecFault]:
    if "<<<<<<<" not in file.text and ">>>>>>>" not in file.text:
        return
    code_lines = {*block.lines for block in blocks if block.kind is BlockKind.CODE}
    for number, line in enumerate(file.text.split("\n"), 1):
        if number not in code_lines and _CONFLICT_MARKER.match(line):
            message = "this is the marker of a merge conflict; resolve the conflict"
            yield SpecFault(message=message, location=Location(file=file.path, line=number))
            return
