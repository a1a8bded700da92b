"""Ranks passages: those about what the question names, those that they lead to, and the alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from triplemill.graph.cypher import identity
from triplemill.graph.cypher import passages as cypher
from triplemill.graph.identity.profiles import mention_counts
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.store import Row, Run
from triplemill.models.arrays import Floats
from triplemill.models.passages.index import Passage, PassageIndex
from triplemill.models.passages.words import title_key
from triplemill.schemas.context import Reason
from triplemill.schemas.ontology import EntityType
from triplemill.workers.context.question import Phrase, Question, longest, phrases, stems

HITS = 40
BY_WORDS = 0.6
"""BM25's share of a passage's likeness to the question. The vectors have the rest."""
MOST_MENTIONS = 200
MOST_LINKED_MENTIONS = 12
"""An entity that more documents name leads only to those that have it for their title."""
MOST_SOURCES = 4
LEAD_CHARACTERS = 40
ALIKE, TITLED, NAMESAKE, MENTIONING = 0.6, 1.0, 0.6, 0.75
LINKED, BY_FACT, BY_ASKED_FACT, BY_LEAD, BY_PERSON, BY_LIKENESS = 0.4, 0.1, 0.25, 0.1, 0.1, 0.25
UNTITLED_LINK, HUB_LINK = 0.8, 0.6


class Ranked(NamedTuple):
    score: float
    reason: Reason


class Retrieval:
    def __init__(self, run: Run, index: PassageIndex, question: Question, vector: Floats) -> None:
        self._run, self._index, self._question, self._vector = run, index, question, vector
        self._by_words = index.matching(question.words, HITS)
        self._best_by_words = max(self._by_words.values(), default=1.0)
        nearest = index.nearest(vector[None], HITS)[0]
        self._best_by_vector = max([1e-6, *(float(one.vector @ vector) for one in nearest[:1])])
        self.ranks: dict[Passage, Ranked] = {}
        self.entities: set[str] = set()
        """The keys of those that the question names."""
        self.names_something = False
        for passage, likeness in self._likeness({*self._by_words, *nearest}).items():
            self._offer(passage, ALIKE * likeness, "similar")

    def best(self, count: int) -> list[Passage]:
        return sorted(
            self.ranks, key=lambda one: (-self.ranks[one].score, one.document, one.start)
        )[:count]

    def follow_names(self) -> None:
        """A question in lower case may name things with any of its words."""
        text = self._question.text
        for any_case in (False, True):
            candidates = set(phrases(text, any_case))
            titled, named = self._titled(candidates), self._entities(candidates)
            if found := longest(titled.keys() | named.keys()):
                break
        self.names_something = bool(found)
        self.entities = {key for phrase in found for key in named.get(phrase, ())}
        mentioning = self._mentioning(self.entities, MOST_MENTIONS)
        likeness = self._likeness(
            {one for own in (*titled.values(), *mentioning.values()) for one in own}
        )
        for phrase in found:
            own = sorted(
                titled.get(phrase, ()), key=lambda one: -likeness[one] - 0.2 * (not one.start)
            )
            for at, passage in enumerate(own):
                self._offer(
                    passage, NAMESAKE * (0.6 + 0.6 * likeness[passage]) if at else TITLED, "named"
                )
            for passage in (one for key in named.get(phrase, ()) for one in mentioning[key]):
                self._offer(
                    passage,
                    (NAMESAKE if own else TITLED) * (0.3 + 0.7 * likeness[passage]),
                    "named",
                )

    def follow_links(self) -> None:
        """From the best passages so far to those about what they name."""
        sources = {one: self.ranks[one].score for one in self.best(MOST_SOURCES)}
        ids = sorted({one.document for one in sources})
        mentions, claims = (
            self._run(each, ids=ids) for each in (cypher.NAMED_IN_DOCUMENTS, cypher.CLAIMS)
        )
        keys = {row["key"] for row in mentions} - self.entities
        mentioning = self._mentioning(keys, MOST_LINKED_MENTIONS)
        links = [
            (passage, score, weight)
            for source, score in sources.items()
            for passage, weight in self._links(source, mentions, claims, mentioning)
            if passage.document != source.document
        ]
        likeness = self._likeness({passage for passage, *_ in links})
        for passage, score, weight in links:
            self._offer(
                passage, score * min(weight + BY_LIKENESS * likeness[passage], 0.98), "linked"
            )

    def _links(
        self,
        source: Passage,
        mentions: Sequence[Row],
        claims: Sequence[Row],
        mentioning: dict[str, list[Passage]],
    ) -> Iterator[tuple[Passage, float]]:
        def lead(start: int) -> float:
            """As "directed by" before a name, when the question asks for a director."""
            words = source.text[max(start - LEAD_CHARACTERS, 0) : start]
            return BY_LEAD * (
                not (stems(words) - stems(source.title)).isdisjoint(self._question.stems)
            )

        titled = self._titled(set(phrases(source.text)))
        for phrase in longest(set(titled)):
            yield from (
                (
                    one,
                    _opening(one)
                    * (LINKED + lead(phrase.start))
                    * (1 if " " in phrase.written else HUB_LINK),
                )
                for one in titled[phrase]
            )
        for row in mentions:
            starts = [at for at in row["spans"][::2] if source.start <= at < source.end]
            if row["document"] != source.document or not starts or row["key"] not in mentioning:
                continue
            facts = [
                one["relation"]
                for one in claims
                if one["document"] == source.document and one["object_key"] == row["key"]
            ]
            weight = LINKED + max(lead(at - source.start) for at in starts)
            weight += BY_FACT * bool(facts) + BY_ASKED_FACT * any(
                map(self._question.asks_for, facts)
            )
            weight += BY_PERSON * (row["type"] == EntityType.PERSON)
            about = self._index.titled(map(title_key, {row["name"], *row["aliases"]}))
            is_hub = not mentioning[row["key"]] and row["type"] != EntityType.PERSON
            yield from (
                (one, _opening(one) * weight * (HUB_LINK if is_hub else 1)) for one in about
            )
            share = (
                UNTITLED_LINK
                * (HUB_LINK if about else 1)
                / len(mentioning[row["key"]] or [0]) ** 0.15
            )
            yield from ((one, share * weight) for one in mentioning[row["key"]])

    def _titled(self, candidates: Collection[Phrase]) -> dict[Phrase, list[Passage]]:
        keys = {phrase: phrase.title_keys for phrase in candidates}
        by_key = defaultdict(list)
        for passage in self._index.titled(set().union(*keys.values())):
            by_key[passage.title_key].append(passage)
        found = {
            phrase: [one for key in sorted(own) for one in by_key[key]]
            for phrase, own in keys.items()
        }
        return {phrase: own for phrase, own in found.items() if own}

    def _entities(self, candidates: Collection[Phrase]) -> dict[Phrase, set[str]]:
        keys, index = {phrase: phrase.name_keys for phrase in candidates}, MatchKeys(self._run)
        index.load(set().union(*keys.values()))
        profiles = {
            phrase: {one for key in own for one in index.holders(key)}
            for phrase, own in keys.items()
        }
        rows = self._run(identity.PROFILES, keys=sorted(set().union(*profiles.values())))
        entity = {row["key"]: row["entity"] for row in rows}
        return {
            phrase: {entity[one] for one in own & entity.keys()}
            for phrase, own in profiles.items()
            if own
        }

    def _mentioning(self, keys: set[str], most: int) -> dict[str, list[Passage]]:
        """None for an entity that more than `most` documents name."""
        small = [key for key, count in mention_counts(self._run, keys).items() if count <= most]
        rows = self._run(cypher.MENTIONS_OF_ENTITIES, keys=small)
        passages = defaultdict(list)
        for passage in self._index.of_documents({row["document"] for row in rows}):
            passages[passage.document].append(passage)
        found: dict[str, list[Passage]] = {key: [] for key in keys}
        for row in rows:
            starts = row["spans"][::2] or [0]
            own = passages[row["document"]]
            found[row["key"]] += (
                one for one in own if any(one.start <= at < one.end for at in starts)
            )
        return found

    def _likeness(self, passages: Iterable[Passage]) -> dict[Passage, float]:
        """About 1 for the corpus's most alike."""
        passages = set(passages)
        if unscored := [one.id for one in passages - self._by_words.keys()]:
            self._by_words |= self._index.matching(self._question.words, len(unscored), unscored)
        return {
            one: BY_WORDS * self._by_words.setdefault(one, 0) / self._best_by_words
            + (1 - BY_WORDS) * max(float(one.vector @ self._vector), 0) / self._best_by_vector
            for one in passages
        }

    def _offer(self, passage: Passage, score: float, reason: Reason) -> None:
        if passage not in self.ranks or score > self.ranks[passage].score:
            self.ranks[passage] = Ranked(score, reason)


def _opening(passage: Passage) -> float:
    """A document's first passage says most about its subject."""
    return UNTITLED_LINK if passage.start else 1
