"""Refuses long loops inside an expression: neither store checks its time limit there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from triplemill.graph.cypher_tokens import Group, Part, walk, word
from triplemill.schemas.errors import QueryError

LONGEST_RANGE = 10_000
SHORT_LIST = 100
DEEPEST_OVER_SHORT_LISTS = 3
LOOP_FUNCTIONS = {"reduce", "all", "any", "none", "single"}
LONG_LIST_FUNCTIONS = {"collect", "split"}
REMEDY = "Use UNWIND, which can be stopped."


def refuse_runaway_loops(parts: Sequence[Part], parameters: Mapping[str, Any]) -> None:
    has_long_list = any(_holds_long_list(value) for value in parameters.values())
    for before, name, group in _calls(parts):
        if name == "range" and before != "unwind":
            bound = _range_bound(group.parts, parameters)
            if bound > LONGEST_RANGE:
                raise QueryError(f"range() may give over {LONGEST_RANGE:,} items. {REMEDY}")
            has_long_list |= bound > SHORT_LIST
        has_long_list |= name in LONG_LIST_FUNCTIONS or len(group.parts) > 2 * SHORT_LIST
    if _nesting(parts, frozenset()) > (1 if has_long_list else DEEPEST_OVER_SHORT_LISTS):
        raise QueryError(f"Loops over lists are nested, and could run without end. {REMEDY}")


def _calls(parts: Sequence[Part]) -> Iterator[tuple[str, str, Group]]:
    """Every group, after the two words before it."""
    for siblings in walk(parts):
        words = ["", "", *map(word, siblings)]
        for index, part in enumerate(siblings):
            if isinstance(part, Group):
                yield words[index], words[index + 1], part


def _range_bound(arguments: Sequence[Part], parameters: Mapping[str, Any]) -> float:
    """At most how long the range is. One over `size(list)` counts as LONGEST_RANGE."""
    total, follows_a_list = 0.0, False
    for before, part in zip(["", *arguments], arguments, strict=False):
        value = parameters.get(part) if before == "$" and isinstance(part, str) else part
        if type(value) is int or (isinstance(part, str) and before != "$" and part.isdecimal()):
            total += abs(float(str(value)))
        elif word(part) in ("size", "length") or word(before) in ("size", "length"):
            follows_a_list = True
        elif part not in (",", "+", "-", "$"):
            return float("inf")
    total = max(total - 1, 0)
    return max(total, LONGEST_RANGE) if follows_a_list else total


def _holds_long_list(value: Any) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    return isinstance(value, list) and (
        len(value) > SHORT_LIST or any(map(_holds_long_list, value))
    )


def _nesting(parts: Sequence[Part], variables: frozenset[str]) -> int:
    """How many loops multiply. One over a part of an outer loop's item adds nothing."""
    deepest = 0
    for before, part in zip(["", *parts], parts, strict=False):
        if not isinstance(part, Group):
            continue
        words = [word(each) for each in part.parts]
        is_comprehension = part.bracket == "[" and words[1:2] == ["in"]
        if not (is_comprehension or (word(before) in LOOP_FUNCTIONS and "in" in words)):
            deepest = max(deepest, _nesting(part.parts, variables))
            continue
        start = words.index("in") + 1
        ends = [
            at for at in range(start, len(words)) if part.parts[at] == "|" or words[at] == "where"
        ]
        end = ends[0] if ends else len(words)
        inner = _nesting(part.parts[end:], variables | {words[start - 2]})
        own = 0 if _is_part_of(part.parts[start:end], variables) else 1
        deepest = max(deepest, own + inner, _nesting(part.parts[:end], variables))
    return deepest


def _is_part_of(source: Sequence[Part], variables: frozenset[str]) -> bool:
    """`item.aliases`, or `nodes(item)` and its like."""
    match source:
        case [item, ".", _]:
            return word(item) in variables
        case [function, Group(parts=[item])]:
            return (
                word(function) in ("nodes", "relationships", "keys", "labels")
                and word(item) in variables
            )
    return False
