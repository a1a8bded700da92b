"""Which two facts in a row may give a third. Only these paths are looked for in a graph."""

from triplemill.schemas.ontology import BY_PROPERTY

_BY_PROPERTY = [
    ("P131", "P131", "P131"),
    ("P131", "P17", "P17"),
    ("P131", "P30", "P30"),
    ("P17", "P30", "P30"),
    ("P1376", "P17", "P17"),
    ("P159", "P131", "P131"),
    ("P159", "P17", "P17"),
    ("P276", "P131", "P131"),
    ("P276", "P17", "P17"),
    ("P361", "P361", "P361"),
    ("P749", "P749", "P749"),
    ("P22", "P40", "P3373"),
    ("P25", "P40", "P3373"),
    ("P3373", "P3373", "P3373"),
]
CHAINS = {
    (BY_PROPERTY[first].name, BY_PROPERTY[second].name): BY_PROPERTY[result].name
    for first, second, result in _BY_PROPERTY
}
CHAINED = sorted({name for pair, result in CHAINS.items() for name in (*pair, result)})
PLACING = {BY_PROPERTY[label].name for label in ("P131", "P17")}
"""These never cross from one country to another."""
ONE_OBJECT = ("COUNTRY", "CONTINENT")
"""A subject that has one of these stated gets no other inferred."""
