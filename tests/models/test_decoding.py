from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triplemill.models.annotations import Mention
from triplemill.models.coreference.predict import average_link
from triplemill.models.mentions.decoding import LEAST_PROBABILITY, best_arrangement

mentions = st.builds(
    lambda first, length, confidence: Mention(first, first + length, "Thing", confidence),
    st.integers(0, 8),
    st.integers(1, 4),
    st.floats(LEAST_PROBABILITY + 0.01, 1),
)


def disjoint(chosen):
    return all(
        one.stop <= two.first or two.stop <= one.first for one, two in combinations(chosen, 2)
    )


def worth(chosen):
    return sum(mention.confidence - LEAST_PROBABILITY for mention in chosen)


@given(st.lists(mentions, max_size=7))
def test_the_arrangement_of_mentions_is_the_best_one(candidates):
    subsets = [
        each for size in range(8) for each in combinations(candidates, size) if disjoint(each)
    ]
    chosen = best_arrangement(candidates)
    assert disjoint(chosen)
    assert worth(chosen) == pytest.approx(max(map(worth, subsets)))


def test_a_shared_surname_does_not_join_two_people():
    john, mary, surname = range(3)
    logits = {(john, mary): -6.0, (john, surname): 3.0, (mary, surname): 2.0}
    assert average_link(3, logits) == [[john, surname], [mary]]
