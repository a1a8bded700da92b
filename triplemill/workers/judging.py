"""Puts the graph's chains before the inference head, as bags of paths."""

import base64
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import cache

from triplemill.graph.chains import Chain
from triplemill.graph.evidence import Evidence, FactKey
from triplemill.graph.suspects import is_suspect
from triplemill.models.head_sets import CORPUS, INFERENCE, TYPING, locate_heads
from triplemill.models.inference.bridging import PathReader
from triplemill.models.inference.paths import Leg, Named, Path
from triplemill.models.inference.predict import BagClassifier
from triplemill.models.linking.vectors import unpack
from triplemill.models.passages.index import PassageIndex
from triplemill.models.passages.words import title_key
from triplemill.schemas.chains import ONE_OBJECT
from triplemill.schemas.names import plain
from triplemill.schemas.ontology import RELATIONS

LEAST_CONFIDENCE = 0.5
LEAST_PREMISE = 0.6


@cache
def load_classifier(heads: str | None) -> BagClassifier:
    return BagClassifier(locate_heads(heads).holding(CORPUS) / INFERENCE)


def judge_chains(
    classifier: BagClassifier,
    index: PassageIndex,
    chains: Sequence[Chain],
    evidence: Mapping[str, Evidence],
) -> list[tuple[Chain, float]]:
    """For each fact that is likely, the chain with the surest premises, and its confidence."""

    @cache
    def named(document: str, mention: str) -> Named:
        return _named(evidence[document], mention, classifier.reads[TYPING])

    def weakest(chain: Chain) -> float:
        return float(
            min(evidence[one].claims[claim]["confidence"] for one, claim in chain.premises)
        )

    bags: dict[tuple[str, str], dict[Chain, Path]] = defaultdict(dict)
    for chain in (
        one for one in chains if weakest(one) >= LEAST_PREMISE and not is_suspect(one, evidence)
    ):
        (near, first), (far, second) = chain.premises
        bags[chain.fact.subject, chain.fact.object][chain] = Path(
            Leg(near, named(near, first.subject), named(near, first.object)),
            Leg(far, named(far, second.object), named(far, second.subject)),
        )
    reader = PathReader(index, [path for bag in bags.values() for path in bag.values()])
    chosen: dict[Hashable, tuple[Chain, float]] = {}
    for bag in bags.values():
        paths = reader.bridged({one.ends: one for one in bag.values()}.values())
        chances = classifier.classify(reader, paths) if paths else {}
        kept = {one.ends for one in paths}
        for chain in (each for each, path in bag.items() if path.ends in kept):
            sure = min(chances[str(RELATIONS[chain.fact.relation].property)], weakest(chain))
            if sure >= LEAST_CONFIDENCE:
                rival = chosen.setdefault(_slot(chain.fact), (chain, sure))
                chosen[_slot(chain.fact)] = max(
                    rival, (chain, sure), key=lambda one: (one[1], weakest(one[0]))
                )
    return list(chosen.values())


def _slot(fact: FactKey) -> Hashable:
    return fact[:2] if fact.relation in ONE_OBJECT else fact


def _named(evidence: Evidence, mention: str, encoder: str) -> Named:
    row, names = evidence.mentions[mention], set(map(plain, evidence.mentions[mention]["aliases"]))
    stored = evidence.linking.vectors.get(mention) if evidence.linking.encoder == encoder else None
    claims = {
        (obj if subject == mention else subject, label, subject == mention): claim["confidence"]
        for (subject, relation, obj), claim in evidence.claims.items()
        if mention in (subject, obj)
        and relation in RELATIONS
        and (label := RELATIONS[relation].property)
    }
    return Named(
        name=row["name"],
        names=names,
        type=row["type"],
        count=len(row["spans"]) // 2,
        start=min(row["spans"], default=0),
        is_title=title_key(evidence.document.get("title", "")) in names,
        vector=unpack([base64.b64decode(stored)])[0] if stored else None,
        claims=claims,
        id=mention,
    )
