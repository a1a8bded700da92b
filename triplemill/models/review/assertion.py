"""Drops the claims that their sentences only deny, suppose, plan or ask.

The heads learned from encyclopedias, which seldom do any of these.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from unicodedata import normalize

from triplemill.models.annotations import Claim, Cluster
from triplemill.models.reading import Reading
from triplemill.models.trunk.encoder import PLAIN_TYPOGRAPHY
from triplemill.schemas.ontology import EntityType

Span = tuple[int, int]
DENIED = (
    r"(?:\bnot|n't|\bcannot)\b(?!\s+(?:only|just|least|far|long|surprisingly))"
    r"|\b(?:never|neither|nor|falsely|wrongly|mistakenly|rumou?red)\b"
    r"|\b(?:den(?:y|ies|ied)|instead of|rather than)\b"
    r"|\b(?:refus\w+|declin\w+|fail\w+|tried|attempt\w*|unable) to\b"
)
UNREAL = (
    r"\b(?:may|might|could|should|will)\b|'ll\b"
    r"|\b(?:plan\w*|intend\w*|hop\w+|want\w*|wish\w*|aim\w*|seek\w*|sought|expect\w*|likely"
    r"|offer\w*|threaten\w*|scheduled|is set|is due|going) to\b"
    r"|\b(?:considering|in talks)\b"
)
# These govern the words after them. A date that is planned is still that plan's date.
CUE, CUE_BEFORE_DATE = re.compile(f"{DENIED}|{UNREAL}"), re.compile(DENIED)
# These govern a whole clause, with its subject.
OPENING = re.compile(
    r"\b(?:(?<!even )if|unless|whether|suppos(?:e|ing)|imagine|neither|no one|nobody"
    r"|(?:den(?:y|ies|ied)|doubts?|doubted|not true|untrue|false|myth|rumou?r(?:s|ed)?"
    r"|no (?:evidence|proof|sign)|unlikely|possible|speculat\w+)(?: that)?)\b|^\W*had\b",
    re.IGNORECASE,
)
CLAUSE_END = re.compile(
    r"[,;:(\u2013\u2014]|\s-\s|\b(?:and|but|who|whom|whose|which|where|when|while|because"
    r"|although|though|after|before|since|until|despite|so)\b"
)
VERB = re.compile(
    r"\b(?:is|are|was|were|be|been|has|have|had|born|won|[a-z]{2,}(?:ed|ies|ns|es))\b"
)
POSTPONED = re.compile(r"[^,;]*\buntil\b")
"""What did not happen until some time did happen."""
CONDITION = re.compile(r"\b(?:if|unless)\b|^\W*had\b", re.IGNORECASE)
WOULD = re.compile(r"\bwould\b")
"""With no condition it only tells the past, as in "would later marry"."""
RELATIVE = re.compile(
    r"(?:'s|\b[Hh](?:is|er))\s+(?:father|mother|parents|brother|sister|son|daughter|wife"
    r"|husband|uncle|aunt|grand\w+)\s+(?:was|were|is|had|died|studied|attended|work\w+)\b"
)
OWN_LIFE = ("P19", "P20", "P569", "P570", "P69", "P108")
KOREAN_CUE = re.compile(
    r"\S*(?:\s+\S+)??(?:지[는도]?\s*(?:않|못)|[이가]\s*아[니닌닙]|적[이은도]?\s*없"
    r"|\s(?:예정|계획)이|\s수도\s*있|더라면|다면)"
)
"""Korean puts them on the predicate, which follows both ends."""


def asserted(
    language: str, reading: Reading, clusters: Sequence[Cluster], claims: Iterable[Claim]
) -> list[Claim]:
    """A claim stays if any sentence of its evidence asserts it, or none holds both its ends."""
    is_withheld = _is_withheld_in_korean if language == "ko" else _is_withheld

    def verdicts(claim: Claim) -> Iterator[bool]:
        for sentence in claim.sentences:
            first, stop = reading.sentence_bounds[sentence : sentence + 2]
            text = reading.surface(first, stop).translate(PLAIN_TYPOGRAPHY)
            ends = (_spans(reading, clusters[end], first, stop) for end in claim.key[:2])
            pairs = [(min(pair), max(pair)) for pair in product(*ends)]
            # The references with the fewest clauses between them are those that state it.
            gaps = [len(CLAUSE_END.findall(text, one[1], other[0])) for one, other in pairs]
            fewest = min(gaps, default=0)
            for (earlier, later), gap in zip(pairs, gaps, strict=True):
                if gap == fewest:
                    yield is_withheld(text, earlier, later, claim)

    return [claim for claim in claims if set(verdicts(claim)) != {True}]


def _spans(reading: Reading, cluster: Cluster, first: int, stop: int) -> list[Span]:
    """Of its references among these tokens, counted from the first."""
    rows, shift = cluster.references, int(reading.starts[first])
    return [
        (int(reading.starts[start]) - shift, reading.name_end(start, end) - shift)
        for start, end, _ in rows[(first <= rows[:, 0]) & (rows[:, 0] < stop)].tolist()
    ]


def _is_withheld(text: str, earlier: Span, later: Span, claim: Claim) -> bool:
    between = text[earlier[1] : later[0]]
    lead_in = CLAUSE_END.split(between)[-1]
    cue = CUE_BEFORE_DATE if claim.relation.range == {EntityType.DATE} else CUE
    if cue.search(lead_in) and not POSTPONED.match(text, later[1]):
        return True
    if WOULD.search(lead_in) and CONDITION.search(text):
        return True
    if claim.relation.property in OWN_LIFE and RELATIVE.search(text, earlier[0], later[0]):
        return True
    # Without a verb between them, as in "if Jo Berg of Acme resigns", it is taken as given.
    opening = CLAUSE_END.split(text[: earlier[0]])[-1]
    if lead_in != between or not VERB.search(between):
        return lead_in == between and between.endswith(" to ") and bool(cue.search(opening))
    return bool(OPENING.search(opening)) or text.rstrip("\"'").endswith("?")


def _is_withheld_in_korean(text: str, _earlier: Span, later: Span, _claim: Claim) -> bool:
    return bool(KOREAN_CUE.match(normalize("NFC", text[later[1] :])))
