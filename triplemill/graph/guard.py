"""Checks Cypher from the network before a store sees it.

The stores refuse writes themselves. This refuses what a read-only session would still do: load
files and URLs, call administrative procedures, and loop where no time limit can reach.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from triplemill.graph.cypher_tokens import Group, Part, parse, walk, word
from triplemill.graph.runaway import refuse_runaway_loops
from triplemill.schemas.errors import QueryError

OPENING_WORDS = {"match", "optional", "with", "unwind", "return", "call"}
PROCEDURES = {"db.labels", "db.relationshiptypes", "db.propertykeys"}
ADMINISTRATION = {
    "load": {"csv"},
    "show": {"transaction", "transactions"},
    "terminate": {"transaction", "transactions"},
    "use": {"system"},
}
# Anything else before a bracket is a function that Cypher lacks, such as a plugin's.
CLAUSE_WORDS = """
match where and or xor not return with unwind in when then else case distinct by skip offset
limit call contains create merge delete foreach set remove shortest path paths groups from
leading trailing both
"""
FUNCTIONS = """
abs acos all allshortestpaths any asin atan atan2 avg btrim ceil char_length character_length
coalesce collect cos cot count degrees e elementid endnode exists exp floor haversin head id
isempty isnan keys labels last left length log log10 lower ltrim max min nodes none normalize
nullif percentilecont percentiledisc pi point properties radians rand randomuuid range reduce
relationships replace reverse right round rtrim shortestpath sign sin single size split sqrt
startnode stdev stdevp substring sum tail tan timestamp toboolean tobooleanlist tobooleanornull
tofloat tofloatlist tofloatornull tointeger tointegerlist tointegerornull tolower tostring
tostringlist tostringornull toupper trim type upper valuetype
duration duration.between duration.indays duration.inmonths duration.inseconds datetime.fromepoch
datetime.fromepochmillis point.distance point.withinbbox vector.similarity.cosine
"""
TEMPORAL_FUNCTIONS = {
    kind + method
    for kind in ("date", "datetime", "localdatetime", "localtime", "time")
    for method in ("", ".realtime", ".statement", ".transaction", ".truncate")
}
BEFORE_BRACKET = {*CLAUSE_WORDS.split(), *FUNCTIONS.split(), *TEMPORAL_FUNCTIONS, *PROCEDURES}


def guard(cypher: str, parameters: Mapping[str, Any]) -> str:
    """The statement to run. It has no comments, where a store might read more than we did."""
    text, parts = parse(cypher)
    if not parts or word(parts[0]) not in OPENING_WORDS:
        raise QueryError(
            "Only queries that read the graph run here. Begin with MATCH, WITH, UNWIND or RETURN."
        )
    for siblings in walk(parts):
        for index, part in enumerate(siblings):
            if isinstance(part, Group):
                _check_call(siblings, index)
            else:
                _check_clause(siblings, index)
    refuse_runaway_loops(parts, parameters)
    return text


def _check_clause(parts: Sequence[Part], index: int) -> None:
    following = parts[index + 1] if index + 1 < len(parts) else ""
    if parts[index] == ";":
        raise QueryError("Only one statement runs at a time. Send them apart.")
    if word(following) in ADMINISTRATION.get(word(parts[index]), ()):
        raise QueryError("Queries cannot load files or administer the database. Use MATCH.")
    if word(parts[index]) == "call" and word(following):
        name = [word(following)]
        while parts[index + 2 * len(name) : index + 2 * len(name) + 1] == ["."]:
            name += [word(each) for each in parts[index + 2 * len(name) + 1 :][:1]] or [""]
        # Procedures have dotted names. Without a dot, `call` is somebody's variable.
        if "." in (procedure := ".".join(name)) and procedure not in PROCEDURES:
            raise QueryError(f"Queries cannot call {procedure}. Use MATCH.")


def _check_call(parts: Sequence[Part], index: int) -> None:
    group = parts[index]
    if not (isinstance(group, Group) and group.bracket == "(" and index and word(parts[index - 1])):
        return
    first = index - 1
    while first >= 2 and parts[first - 1] == ".":
        first -= 2
    name = ".".join(word(part) for part in parts[first:index:2])
    if name not in BEFORE_BRACKET:
        raise QueryError(f"{name}() is not one of Cypher's standard functions. Use one of those.")
