"""Ranks passages: those about what the question names, those that they lead to, and the alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from triplemill.graph.cypher import passages as cypher
from triplemill.graph.store import Row, Run
from triplemill.models.arrays import Floats
from triplemill.models.passages.index import Passage, PassageIndex
from triplemill.models.passages.words import title_key
from triplemill.schemas.context import Reason
from triplemill.schemas.ontology import EntityType
from triplemill.workers.context import names
from triplemill.workers.context.question import Question, longest, phrases, spaced_words, stems

HITS = 40
BY_WORDS = 0.6
"""BM25's share of a passage's likeness to the question. The vectors have the rest."""
MOST_MENTIONS = 200
MOST_LINKED_MENTIONS = 12
"""An entity that more documents name leads only to those that have it for their title."""
MOST_SOURCES = 4
LEAD_CHARACTERS = 40
# The best passage with a named title scores 1. A link passes on a share of its source's score.
ALIKE, RIVALLED = 0.6, 0.6
LINKED, BY_FACT, BY_ASKED_FACT, BY_LEAD, BY_PERSON, BY_LIKENESS = 0.4, 0.1, 0.25, 0.1, 0.1, 0.25
NOT_ABOUT_IT, VAGUE, MOST_PASSED_ON = 0.8, 0.6, 0.98
Links = Iterator[tuple[Passage, float]]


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
        for passage, likeness in self._likeness([*self._by_words, *nearest]).items():
            self._offer(passage, ALIKE * likeness, "similar")

    def best(self, count: int) -> list[Passage]:
        def order(passage: Passage) -> tuple[float, str, int]:
            return -self.ranks[passage].score, passage.document, passage.start

        return sorted(self.ranks, key=order)[:count]

    def follow_names(self) -> bool:
        """Whether the question names anything. Failing capitals, any of its words may."""
        usage = spaced_words(" ".join(one.text for one in self._by_words))
        for any_case in (False, True):
            every = phrases(self._question.text, any_case)
            likely = {one for one in every if not one.is_common(usage)}
            titled, named = (
                names.titled(self._index, likely),
                names.entities_named(self._run, likely),
            )
            if found := longest(titled.keys() | named.keys()):
                break
        self.entities = {key for phrase in found for key in named.get(phrase, ())}
        mentioning = names.mentioning(self._run, self._index, self.entities, MOST_MENTIONS)
        likeness = self._likeness(chain(*titled.values(), *mentioning.values()))
        for phrase in found:
            about = titled.get(phrase, [])
            for passage in about:
                self._offer(passage, RIVALLED * 0.6 * (1 + likeness[passage]), "named")
            if about:
                self._offer(max(about, key=lambda one: likeness[one] + _opening(one)), 1, "named")
            share = RIVALLED if about else 1
            for passage in (one for key in named.get(phrase, ()) for one in mentioning[key]):
                self._offer(passage, share * (0.3 + 0.7 * likeness[passage]), "named")
        return bool(found)

    def follow_links(self) -> None:
        """From the best passages so far to those about what they name."""
        sources = {one: self.ranks[one].score for one in self.best(MOST_SOURCES)}
        mentions = names.in_passages(self._run, cypher.NAMED_IN_PASSAGES, sources)
        mentions = [row for row in mentions if row["key"] not in self.entities]
        claims = names.in_passages(self._run, cypher.CLAIMS_IN_PASSAGES, sources)
        keys = {row["key"] for row in mentions}
        mentioning = names.mentioning(self._run, self._index, keys, MOST_LINKED_MENTIONS)
        links = [
            (passage, score, weight)
            for source, score in sources.items()
            for passage, weight in chain(
                self._by_titles(source), self._by_entities(source, mentions, claims, mentioning)
            )
            if passage != source
        ]
        likeness = self._likeness(passage for passage, *_ in links)
        for passage, score, weight in links:
            share = min(weight + BY_LIKENESS * likeness[passage], MOST_PASSED_ON)
            self._offer(passage, score * share, "linked")

    def _by_titles(self, source: Passage) -> Links:
        """These hold where the mention head has missed a name."""
        titled = names.titled(self._index, set(phrases(source.text)))
        for phrase in longest(set(titled)):
            weight = LINKED + self._lead(source, phrase.start)
            weight *= 1 if " " in phrase.written else VAGUE
            yield from ((one, weight * _opening(one)) for one in titled[phrase])

    def _by_entities(
        self,
        source: Passage,
        mentions: Sequence[Row],
        claims: Sequence[Row],
        mentioning: Mapping[str, Sequence[Passage]],
    ) -> Links:
        stated = [one for one in claims if one["document"] == source.document]
        for row in mentions:
            if not (starts := names.starts_in(source, row)):
                continue
            facts = [one["relation"] for one in stated if one["object_key"] == row["key"]]
            is_asked = any(map(self._question.asks_for, facts))
            is_person, others = row["type"] == EntityType.PERSON, mentioning[row["key"]]
            weight = LINKED + max(self._lead(source, at) for at in starts)
            weight += BY_FACT * bool(facts) + BY_ASKED_FACT * is_asked + BY_PERSON * is_person
            about = self._index.titled(map(title_key, {row["name"], *row["aliases"]}))
            share = 1 if others or is_person else VAGUE
            yield from ((one, weight * share * _opening(one)) for one in about)
            share = NOT_ABOUT_IT * (VAGUE if about else 1)
            yield from ((one, weight * share / len(others) ** 0.15) for one in others)

    def _lead(self, source: Passage, start: int) -> float:
        """For "directed by" before a name, when the question asks for a director."""
        before = stems(source.text[max(start - LEAD_CHARACTERS, 0) : start]) - stems(source.title)
        return BY_LEAD if before & self._question.stems else 0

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
    return NOT_ABOUT_IT if passage.start else 1
