"""Requirements in table rows."""

import re
from functools import lru_cache
from typing import NamedTuple

from shallnot.api.specs.markdown.blocks import STRUCK, Block, Doubt, Head, unmarked
from shallnot.api.specs.markdown.openings import Form, Grammar, Opening
from shallnot.api.specs.markdown.phrases import NON_TESTABLE, PLANNED, demands, says_retired
from shallnot.model.text import fold

# What a column is for, by its name. The first that fits stands.
_ROLES = {
    "id": r"(?:.*[ _.-])?(?:id|identifier)|#|no\.?|ref\.?|reference|key|编号|番号",
    "revision": r"rev\.?|revision",
    "title": r"(?:\w+ )?(?:title|name)|タイトル|名称|标题|titel|título|titre",
    "status": r"status|state|状态|状態|ステータス|estado|statut|상태",
    "tracking": r"done|progress|owner|assignee|priority|prio|phase|milestone|sprint|date|updated"
    r"|implemented|[✓✔✅]",
    "trace": r"(?:.* )?(?:tests?|test (?:cases?|files?)|tasks?|coverage|covered(?: by)?|evidence"
    r"|result|wps?)",
    "statement": r"(?:[\w-]+ )?statement|(?:[\w-]+ )?requirements?(?: text| description| \(.*\)| ?/.*)?",
    "description": r"(?:[\w-]+ )?description|constraint|(?:user )?story|text"
    r"|(?:要件|需求|要求)(?:内容|描述)?|内容|説明|描述|说明|요구 ?사항|설명"
    r"|anforderung|beschreibung|requisito|descripción|descrição|descrizione|exigence"
    r"|требование|описание",
    "criterion": r"(?:\w+ )?(?:criteri(?:on|a)|behaviou?r|outcome)|rule|invariant|specification|capability",
}
_STATEMENTS = ("statement", "description", "criterion")
# Ticking an item off is no change to what it demands.
_NOT_DEMANDED = ("id", "revision", "status", "tracking", "trace")


class Row(NamedTuple):
    """A row with an ID. One that is not `firm` is a mention if the file declares that ID elsewhere."""

    id: str
    start: Head | Doubt
    firm: bool


@lru_cache(maxsize=256)
def _role(column: str) -> str:
    name = column[:80].lower()
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, name)), "")


def read_row(block: Block, grammar: Grammar) -> Row | None:
    roles = [_role(column) for column, _ in block.cells]
    found = _find_id(block, roles, grammar)
    if not found:
        return None
    at, opening = found
    roles[at] = "id"
    texts = [fold(unmarked(cell)) for _, cell in block.cells]
    name, column = opening.name, next((roles.index(role) for role in _STATEMENTS if role in roles), None)
    if column is None:
        if not any(map(demands, texts)):
            return None
        return Row(
            name, Doubt(f"{name} is in a table with no statement column; name one `Requirement`"), False
        )
    if (
        (cited := grammar.opening(texts[column]))
        and grammar.is_id(cited.name)
        and len(texts[column]) < 80
        and not demands(texts[column])
    ):
        return None
    if not grammar.is_id(name):
        cause = f"{name} does not match `id_pattern`; write an ID such as REQ-1, or widen the pattern"
        return Row(name, Doubt(cause, malformed=opening.revision is not None), False)
    head = _head(opening, roles, texts, column)
    if STRUCK in block.cells[column][1] and not head.statement:
        head = head._replace(retired=True)
    written = _cell("revision", roles, texts)
    if written and opening.revision and written != opening.revision:
        cause = f"{name} has revision {opening.revision} in its ID and {written} in its column; keep one"
        return Row(name, Doubt(cause, malformed=True), True)
    # A table that traces requirements to tests or tasks often repeats their statements.
    return Row(name, head._replace(revision=written or opening.revision), "trace" not in roles)


def _find_id(block: Block, roles: list[str], grammar: Grammar) -> tuple[int, Opening] | None:
    for at, (_, cell) in enumerate(block.cells):
        if at and roles[at] != "id" and (at > 1 or len(unmarked(block.cells[0][1])) > 4):
            continue
        opening = grammar.opening(cell)
        if not opening or opening.form in (Form.SENTENCE, Form.REFERENCE):
            continue
        if opening.revision is None and grammar.is_standard(opening.name):
            continue
        if (
            grammar.is_id(opening.name)
            or opening.revision
            or (roles[at] == "id" and re.search(r"\d", opening.name))
        ):
            rest = fold(unmarked(cell[opening.length :]))
            return at, opening._replace(labels=[*opening.labels, rest])
    return None


def _head(opening: Opening, roles: list[str], texts: list[str], column: int) -> Head:
    statement, details = "", []
    justification = planned = None
    for at, (role, text) in enumerate(zip(roles, texts, strict=True)):
        if at != column and (exempt := NON_TESTABLE.match(text)):
            justification = text[exempt.end() :].strip()
        elif at != column and (marker := PLANNED.match(text)):
            planned = text[marker.end() :].strip()
        elif at == column:
            statement = text
        elif role not in (*_NOT_DEMANDED, "title"):
            details.append(text)
    title = fold(
        " ".join(
            [*opening.labels, *(text for role, text in zip(roles, texts, strict=True) if role == "title")]
        )
    )
    retired = opening.retired or says_retired(_cell("status", roles, texts))
    return Head(
        opening.name, None, title, statement, fold(" ".join(details)), justification, retired, planned
    )


def _cell(role: str, roles: list[str], texts: list[str]) -> str:
    if role in roles:
        return texts[roles.index(role)].strip("-—– ")
    return ""
