"""What the words around an ID say about it."""

import re

_GONE = "retired|removed|withdrawn|superseded|obsolete|deprecated|deleted|dropped|cancell?ed"
# The word alone, or with its reason. "Deleted files are kept" and "Removed items" are live.
_RETIRED_LABEL = re.compile(rf"\W*+(?:{_GONE})(?:\s*+(?:[^\w\s-]|- |$)|\s++(?:by|in|on|as|per|v?\d))", re.I)
_RETIRED_STATEMENT = re.compile(
    rf"[(\[](?:{_GONE})\b|(?:{_GONE})(?:\.?$|\. |\s*+[—–(]| - )|superseded by ", re.I
)
_DEMAND = re.compile(r"\b(?:shall|must|SHOULD)\b|\b(?:SHALL|MUST)|[Ss]ystem should")
_RUNS_ON = re.compile(
    r"(?:[,(/&]|\b(?:an?|and|are|as|at|be|by|cf\.|e\.g\.|for|from|in|is|like|marked|not|of|on|or|per|[Ss]ee|"
    r"than|the|to|under|unlike|via|with))$"
)
# Each with the numbers that it really has, since `SHA-01` or `TLS-3` may well be a requirement.
STANDARD_NAME = re.compile(
    r"(?:UTF-(?:7|8|16|32)|UCS-[24]|SHA3?-(?:[0-3]|224|256|384|512)|AES-(?:128|192|256)|CRC-(?:8|16|32|64)"
    r"|(?:RSA|ISO|IEC|IEEE|RFC|ECMA|FIPS|NIST(?:-SP)?|JSR|JEP|CP|RS)-[1-9]\d{2,}|P-(?:256|384|521)|BASE-?(?:32|64)"
    r"|(?:ADR|CWE|CVE|CAPEC)-\d+|(?:PEP|BCP|ERC|EIP|BIP|GPT)-[1-9]\d*|(?:TLS|HTTP|WCAG)-[1-3]\.\d|COVID-19"
    r"|X-509|H-26[45]|SOC-2|LATIN-1|MD-5|HEAD)(?![0-9])[\w.-]*",
    re.IGNORECASE,
)
NON_TESTABLE = re.compile(r"[\W_]{0,8}?non[-_ ‐‑–]testable[*_`\x02 ]{0,4}[:：][*_`]{0,2}", re.IGNORECASE)

# Only with its capital, since the word may well start a wrapped line.
PLANNED = re.compile(r"[\W_]{0,8}?P(?:lanned|LANNED)[*_`\x02 ]{0,4}[:：][*_`]{0,2}")
# Only with a word for how far the work is, since `Status: 404` is a demand.
_STATUS_LINE = re.compile(
    r"\W{0,8}+Status ?[:：]\W{0,8}+(?i:draft|new|open|proposed|planned|pending|to ?do|not started|accepted"
    r"|approved|reviewed|ready|active|in[- ](?:review|progress)|blocked|deferred"
    r"|(?:partially |not )?implemented|partial|done|completed?|verified|tested|released|shipped|final|stable)"
    r"(?: ?\([^()]{0,60}+\)|\W{1,3}+(?:on )?\d{4}-\d\d-\d\d)?\W{0,8}+"
)
_SUCCESSOR = re.compile(r"(?i)(?:superseded|replaced)[- ]by\W{1,4}+([^\W_](?:\w|[./-](?=\w)){0,200}+)")


def demands(text: str) -> bool:
    """Whether the text is worded as a requirement."""
    return _DEMAND.search(text) is not None


def runs_on(line: str) -> bool:
    """Whether the line stops in the middle of a sentence, so that the next one only wraps it."""
    return _RUNS_ON.search(line[-12:].rstrip("\x02 ")) is not None


def says_retired(label: str) -> bool:
    """Whether a label or a status is one like `[RETIRED]` or `superseded by REQ-9`."""
    return _RETIRED_LABEL.match(label) is not None


def is_status_line(line: str) -> bool:
    """Whether a line only says how far the work is, like `Status: Draft`."""
    return _STATUS_LINE.fullmatch(line) is not None and not demands(line)


def successor_in(text: str) -> str | None:
    """The `REQ-9` of `superseded by REQ-9`."""
    found = _SUCCESSOR.search(text)
    if found is None:
        return None
    return found[1]


def is_tombstone(statement: str) -> bool:
    """Whether a statement is only a note like `(Removed: see REQ-9)`."""
    return _RETIRED_STATEMENT.match(statement) is not None and not demands(statement)
