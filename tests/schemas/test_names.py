import pytest
from hypothesis import given
from hypothesis import strategies as st

from triplemill.graph.identity.marks import may_be_one
from triplemill.graph.identity.variants import core_name
from triplemill.schemas.names import plain
from triplemill.schemas.ontology import NAMED_TYPES


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("The  Łódź Film-School", "lodz film school"),
        ("U.S.A.", "usa"),
        ("O’Neil & Sons", "oneil and sons"),
        ("서울특별시", "서울특별시"),
        ("The The", "the"),
        ("!!!", "!!!"),
    ],
)
def test_plain_names(name, expected):
    assert plain(name) == expected


NAMES = st.text("aAb .'’-&|İß¨é\u0301서1s", min_size=1, max_size=8).filter(str.strip)


@given(NAMES, NAMES, st.sampled_from(sorted(NAMED_TYPES)))
def test_any_two_names_compare_the_same_both_ways(one, other, kind):
    one, other = core_name(one, kind), core_name(other, kind)
    assert may_be_one(one, other) == may_be_one(other, one)
    assert may_be_one(one, one)
