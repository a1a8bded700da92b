"""Cypher as tokens nested by bracket: enough to tell a keyword from a string that holds one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from triplemill.schemas.errors import QueryError

TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\r\n]*|/\*.*?\*/)
    |(?P<unclosed>/\*)
    |'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|(?:`[^`\\]*`)+
    |\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|\w+|[!#-&(-\[\]-_{-~]
    |(?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
# Neo4j decodes these before it looks for quotes, so one could end a string that we think open.
ESCAPED_DELIMITER = re.compile(r"\\u+00(?:22|27|5c|60)", re.IGNORECASE)
CLOSING = {"(": ")", "[": "]", "{": "}"}
DEEPEST = 50


@dataclass
class Group:
    bracket: str
    parts: list["Part"] = field(default_factory=list)


Part: TypeAlias = str | Group


def parse(cypher: str) -> tuple[str, list[Part]]:
    """The statement without its comments and final semicolon, and its tokens."""
    if ESCAPED_DELIMITER.search(cypher):
        raise QueryError(
            "A quote or backslash is written as a \\u escape. Pass a parameter instead."
        )
    pieces = []
    for match in TOKEN.finditer(cypher):
        if stray := match["stray"] or match["unclosed"]:
            raise QueryError(
                f"Syntax error: {stray!r} at offset {match.start()} is unexpected or never "
                "closed. Correct the Cypher."
            )
        pieces.append(" " if match["blank"] else match.group())
    while pieces and pieces[-1] in (" ", ";"):
        pieces.pop()
    stack = [Group("")]
    for piece in pieces:
        if piece in CLOSING:
            stack[-1].parts.append(group := Group(piece))
            stack.append(group)
        elif piece == CLOSING.get(stack[-1].bracket):
            stack.pop()
        elif piece != " ":
            stack[-1].parts.append(piece)
        if len(stack) > DEEPEST:
            raise QueryError(f"Brackets nest over {DEEPEST} deep. Simplify the query.")
    return "".join(pieces), stack[0].parts


def walk(parts: Sequence[Part]) -> Iterator[Sequence[Part]]:
    """These parts, and those of every group inside them."""
    yield parts
    for part in parts:
        if isinstance(part, Group):
            yield from walk(part.parts)


def word(part: Part) -> str:
    """A name or keyword in lower case, without backticks. Empty for anything else."""
    is_name = isinstance(part, str) and re.match(r"[^\W\d]|`", part)
    # Upper first: a dotless or long letter that a store reads as a keyword's must match too.
    return str(part).strip("`").upper().lower() if is_name else ""
