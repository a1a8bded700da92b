"""KLUE's labelled pairs in terms of a reading's tokens."""

from triplemill.models.annotations import Mention
from triplemill.models.datasets.pairs import LabelledPair, PairEnd
from triplemill.models.korean.pair_inputs import Pair, unsaid
from triplemill.models.reading import Reading


def gold_pair(reading: Reading, row: LabelledPair) -> Pair:
    def mention(end: PairEnd) -> Mention:
        if end.start == end.end:
            return unsaid(0, end.type)
        first, stop = reading.tokens_in(end.start, end.end)
        return Mention(min(first, stop - 1), stop, end.type)

    return Pair(mention(row.subject), mention(row.object))
