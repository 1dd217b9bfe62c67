"""Finds what the grammar of declarations passed over, and must not be lost in silence."""

import re
from collections.abc import Container, Iterator, Sequence

from shallnot.api.specs.markdown.blocks import Block, BlockKind
from shallnot.api.specs.markdown.openings import Grammar
from shallnot.api.specs.markdown.phrases import demands, runs_on, says_retired
from shallnot.api.specs.markdown.source import front_matter_of
from shallnot.model.base import Location
from shallnot.model.specs import SpecFault, SpecFile

_TEXT = (BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.ROW)
# A name with a digit in it, and any labels after it.
_NAME = re.compile(
    r"(?<![\w/#.~-])(?P<name>(?=[\w.-]{0,60}\d)[^\W\d_](?:\w|[.-](?=\w)){1,80}+)(?:~\d++)?+[`*\]]{0,3}+"
    r"(?P<labels>(?: ?[(\[][^()\[\]\n]{0,60}+[)\]]){0,3}+)"
)
_SEPARATOR = re.compile(r" *+[:：|—–\t]\s*+| ++-[ \t]")
_NEW_SENTENCE = re.compile(r"[.)]?+ ++(?=[A-Z])(?!SHALL|MUST|[A-Z]++-)")
# What may stand before an ID that starts its line: signs, or the name of its field.
_LINE_START = re.compile(r"(?i)\W*+(?:(?:req(?:uirement)?[ _-]?)?id\W++)?")
_POINTS_ELSEWHERE = re.compile(r"(?i)\b(?:see|per|cf|by|in|from|of|to|under|with)\W*$")
_CODE = re.compile(r"`[^`\s]*+\s[^`]*+`|(`[^`\s]*+`)")
_SENTENCE_END = re.compile(r"[.!?](?:\s++(?![a-z])|$)|。")
_DEMAND = re.compile(r"(?i)\b(?:shall|must)\b")
# Alone in a cell or in brackets, `Must` and `Must have` are priorities.
_PRIORITY = re.compile(r"(?im)[|(:,/] *+must(?:[- ]have)?+ *+(?=[|),/]|$)")
_DIGIT = re.compile(r"\d")
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7}|>{7})(?: |$)")
_ID_KEY = re.compile(r"""(?im)^(?:req(?:uirement)?[_-]?)?id[ \t]*[:=][ \t]*["']?([^\s"'~]+)""")
_SIGHT = 400
_LONGEST_TITLE = 60


def stray_ids(
    blocks: Sequence[Block], known: Container[str], grammar: Grammar, path: str
) -> Iterator[SpecFault]:
    """Each ID that is followed by a demand, wherever it stands. `known` are those that the file declares."""
    texts = [block for block in blocks if block.kind in _TEXT]
    for block, following in zip(texts, [*texts[1:], None], strict=False):
        if not _DIGIT.search(block.marked):
            continue
        text = _text_of(block)
        for match in _NAME.finditer(text):
            name = match["name"]
            if name in known or not grammar.is_id(name) or grammar.is_standard(name):
                continue
            if not says_retired(match["labels"]) and _is_followed_by_a_demand(match, following):
                line = block.lines[min(text.count("\n", 0, match.start()), len(block.lines) - 1)]
                message = (
                    f"{name} is followed by a demand, but is declared nowhere; start a line of its own with "
                    f"`- {name}: statement`, or put it in backticks with its text if it is no requirement"
                )
                yield SpecFault(
                    message=message, location=Location(file=path, line=line), unless_declared=name
                )


def _text_of(block: Block) -> str:
    """Without its code. A single word in backticks stays, as it may be an ID."""
    if block.kind is BlockKind.ROW:
        block = block._replace(marked=" | ".join(cell for _, cell in block.cells).replace("\n", " "))
    return _CODE.sub(lambda code: code[1] or re.sub(r"[^\n]", "_", code[0]), block.text)


def _is_followed_by_a_demand(name: re.Match[str], following: Block | None) -> bool:
    before = name.string[max(name.start() - _SIGHT, 0) : name.start()].rpartition("\n")[2]
    rest = name.string[name.end() : name.end() + _SIGHT]
    separator = _SEPARATOR.match(rest)
    starts_block = _LINE_START.fullmatch(name.string, 0, name.start())
    if starts_block and following and following.kind is BlockKind.PARAGRAPH and not rest.strip():
        # The ID has a line or a list item to itself.
        rest = _text_of(following)[:_SIGHT]
        if _NAME.match(rest):
            return False
    elif not starts_block:
        is_in_brackets = before.count("(") > before.count(")")
        if is_in_brackets or _POINTS_ELSEWHERE.search(before):
            return False
        if not (separator or (_NEW_SENTENCE.match(rest) and not runs_on(before.rstrip("`*[ ")))):
            return False

    first, *others = _SENTENCE_END.split(rest.removeprefix("."), maxsplit=2)
    may_be_a_title = separator and len(first) <= _LONGEST_TITLE
    if may_be_a_title and others:
        first += f" {others[0]}"
    return _DEMAND.search(_PRIORITY.sub("", first)) is not None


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
