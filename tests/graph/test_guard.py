import pytest
from graphs import evidence, put

from triplemill.graph.guard import guard
from triplemill.schemas.errors import QueryError

ALLOWED = [
    "RETURN 'LOAD CSV; CALL dbms.x() // DELETE' AS text, \"it's\" AS `SHOW TRANSACTIONS`;",
    "MATCH (e:Entity) /* CALL dbms.x() */ RETURN e.load AS csv, {call: e.call} AS m // DELETE e",
    "MATCH (e:Person) WHERE (e.name = $name OR NOT (e)-[]->()) RETURN toUpper(e.name), count(*)",
    "MATCH (e:Person) CALL (e) { MATCH (e)-[f]->() RETURN count(f) AS n } RETURN n",
    "MATCH p = ()-[*1..2]->() WITH collect(p) AS ps RETURN [p IN ps | [n IN nodes(p) | n.name]]",
    "MATCH (a:Entity), (b:Entity) WHERE any(x IN a.aliases WHERE any(y IN b.aliases WHERE x = y)) "
    "RETURN a.name",
    "MATCH ()-[c:CLAIMS]->() RETURN [i IN range(0, size(c.spans) - 1, 2) | c.spans[i]]",
    "UNWIND range(1, 20000) AS n RETURN reduce(sum = 0, x IN range(1, $few) | sum + x) LIMIT 1",
    "RETURN date('2020-01-02') AS day, duration.between(date('2020-01-02'), date()) AS age",
    "CALL db.labels() YIELD label RETURN label",
]
REFUSED = [
    ("LOAD CSV FROM 'file:///own.csv' AS row RETURN row", "Only queries that read"),
    ("CALL { lOaD /* */ CSV FROM $name AS row RETURN row } RETURN row", "cannot load"),
    ("WITH 1 AS a // note\rLOAD CSV FROM $name AS row RETURN row", "cannot load"),
    ("WITH 1. AS a LOAD CSV FROM $name AS row RETURN row", "cannot load"),
    ("WITH '\\u0027 AS a LOAD CSV FROM $name AS row RETURN row //' RETURN 1", "escape"),
    ("WITH 1 AS a \\u004cOAD CSV FROM $name AS row RETURN row", "Syntax error"),
    ("RETURN 'never closed", "never closed"),
    ("CALL dbms.listConfig()", "cannot call dbms.listconfig"),
    ("CALL `dbms` . `components`", "cannot call dbms.components"),
    ("CALL `dbms.components`", "cannot call dbms.components"),
    ("CALL db.labels.other", "cannot call"),
    ("SHOW TRANSACTIONS", "Only queries that read"),
    ("WITH 1 AS a TERMINATE TRANSACTIONS 'none'", "administer"),
    ("RETURN 1; RETURN 2", "one statement"),
    ("RETURN apoc.util.sleep(1)", "standard functions"),
    ("RETURN date.plugin.run(1)", "standard functions"),
    ("RETURN range(1, 2000000000)", "range"),
    ("RETURN range(1, $few ^ 30)", "range"),
    (
        "RETURN reduce(a = 0, x IN range(1, 9999) | reduce(b = a, y IN range(1, 9999) | b + 1))",
        "nested",
    ),
    (
        "UNWIND range(1, 99999) AS n WITH collect(n) AS r RETURN [x IN r | size([y IN r | x])]",
        "nested",
    ),
    ("WITH range(1, 99) AS r RETURN [a IN r | [b IN r | [c IN r | [d IN r | 1]]]]", "nested"),
    ("RETURN " + "(" * 5000, "nest"),
]
PARAMETERS = {"name": "Ada", "few": 3}


def test_ordinary_queries_pass_and_run(store):
    put(store, evidence("a", (("Ada", "Person"), "PLACE_OF_BIRTH", ("London", "Place"), 0.9)))
    for query in ALLOWED:
        assert list(store.read_untrusted(guard(query, PARAMETERS), PARAMETERS, 20)), query


@pytest.mark.parametrize(("query", "cause"), REFUSED, ids=range(len(REFUSED)))
def test_anything_but_reading_the_graph_is_refused(query, cause):
    with pytest.raises(QueryError, match=cause):
        guard(query, PARAMETERS)
