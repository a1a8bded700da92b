"""Finds a schema's new relations by asking for each subject's object, then checking the answer."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp
from pathlib import Path

import numpy as np

from triplemill.models.annotations import ENTITY_TYPES, Claim, Cluster, Mention
from triplemill.models.asking.model import T5
from triplemill.models.reading import Reading
from triplemill.models.relations.inputs import longest_name
from triplemill.schemas.names import fold, tidy
from triplemill.schemas.ontology import EntityType, Relation

QUESTION = (
    "{text}\nWhat is the {name} of {subject}, that is, {description}? "
    'If unanswerable, say "unanswerable".'
)
CHECK = "{text}\nIs {object} {description}? Yes or no?"
NEAR = 48
"""In tokens: the most that the model sees on either side of the subject."""
MOST_SUBJECTS = 4
"""Of one sentence, for one relation."""
LONGEST_ANSWER = 16
LEAST_PROBABILITY = 0.25
LEAST_ASSENT = 0.16
"""Flan-T5 leans far to "no", so this much "yes" already tells right answers from wrong."""
POSSESSIVES = ("his", "her", "its")
RENAMEABLE = (EntityType.THING, EntityType.PLACE, EntityType.ORGANIZATION)


@dataclass(frozen=True)
class Occasion:
    """A sentence that refers to a subject."""

    sentence: int
    subject: int
    own: Mention
    is_pronoun: bool
    first: int
    stop: int
    near: list[tuple[int, Mention]]
    """The other clusters' mentions between `first` and `stop`."""


class Asker:
    def __init__(self, source: str, relations: Sequence[Relation], cache: Path) -> None:
        self._model, self._relations = T5(source, cache), relations
        self._name = f"generative/{Path(source).name}"
        self._refusal = self._model.spell("unanswerable")[:3]
        self._yes, self._no = (
            [self._model.spell(each)[0] for each in (word, word.title())] for word in ("yes", "no")
        )

    def ask(
        self,
        reading: Reading,
        clusters: list[Cluster],
        occasions: Sequence[Occasion],
        given: bool = False,
    ) -> list[Claim]:
        """An answer that is no mention yet joins `clusters`, unless the entities are `given`."""
        claims, asked = [], defaultdict[tuple[int, str], int](int)
        phrases: dict[tuple[str, str], int] = {}
        for occasion in occasions:
            for relation in self._relations:
                kind = None if given else _open_type(relation)
                fitting = [
                    each for each in occasion.near if _may_be_object(clusters[each[0]], relation)
                ]
                if not clusters[occasion.subject].fits(relation.domain) or not (fitting or kind):
                    continue
                asked[occasion.sentence, relation.name] += 1
                if asked[occasion.sentence, relation.name] > MOST_SUBJECTS:
                    continue
                for obj, probability in self._objects(reading, clusters, occasion, relation, kind):
                    index = _settle(reading, clusters, phrases, obj, relation)
                    sentences = _evidence(reading, clusters[occasion.subject], occasion)
                    # A right answer shares its probability with other wordings of itself.
                    sure = probability**0.5
                    claims.append(
                        Claim(occasion.subject, relation, index, 0.0, sentences, sure, self._name)
                    )
        return claims

    def _objects(
        self,
        reading: Reading,
        clusters: Sequence[Cluster],
        occasion: Occasion,
        relation: Relation,
        kind: str | None,
    ) -> Iterator[tuple[int | Mention, float]]:
        text, subject = _text(reading, clusters[occasion.subject], occasion)
        words = {
            "text": text,
            "subject": subject,
            "name": relation.name.lower().replace("_", " "),
            "description": _as_phrase(relation.description),
        }
        answer, probability = self._answer(QUESTION.format(**words))
        if not (span := _locate(reading, occasion, answer)):
            return
        # "football" is not the "national football team" that holds it, so that keeps its type.
        objects: dict[int | Mention, Mention] = {
            index: mention
            for index, mention in occasion.near
            if mention.overlaps(span) and _may_be_object(clusters[index], relation)
            if not kind or clusters[index].fits(relation.range) or mention[:2] == span[:2]
        }
        is_name = any(mention[:2] == span[:2] for _, mention in occasion.near)
        if kind and not objects and not is_name:
            phrase = Mention.labelled(span.first, span.stop, kind)
            objects[phrase] = phrase
        for obj, mention in objects.items():
            written = tidy(reading.surface(mention.first, mention.stop))
            if self._assent(CHECK.format(**words, object=written)) >= LEAST_ASSENT:
                yield obj, probability

    def _answer(self, prompt: str) -> tuple[str, float]:
        """The likeliest words, or none as soon as they are too unlikely."""
        memory, written, probability = self._model.encode(prompt), list[int](), 1.0
        while len(written) < LONGEST_ANSWER and written != self._refusal:
            scores = self._model.next_tokens(memory, written)[-1]
            if (probability := probability * exp(scores.max())) < LEAST_PROBABILITY:
                break
            if (token := int(scores.argmax())) == self._model.end:
                return self._model.tokenizer.decode(written), probability
            written.append(token)
        return "", 0.0

    def _assent(self, prompt: str) -> float:
        chances = np.exp(self._model.next_tokens(self._model.encode(prompt), [])[0])
        return float(chances[self._yes].sum() / chances[self._yes + self._no].sum())


def find_occasions(reading: Reading, clusters: Sequence[Cluster]) -> Iterator[Occasion]:
    named: dict[int, list[tuple[int, Mention]]] = defaultdict(list)
    references = []
    for index, cluster in enumerate(clusters):
        for mention in cluster.mentions:
            named[int(reading.sentence_of[mention.first])].append((index, mention))
            references.append((mention, index, False))
        references += [(Mention(at, at + 1, cluster.type), index, True) for at in cluster.pronouns]
    seen = set()
    for own, index, is_pronoun in sorted(references):
        sentence = int(reading.sentence_of[own.first])
        if own.first >= reading.title_tokens and (sentence, index) not in seen:
            seen.add((sentence, index))
            first, stop = reading.sentence_bounds[sentence : sentence + 2].tolist()
            first, stop = max(first, own.first - NEAR), max(min(stop, own.stop + NEAR), own.stop)
            near = [
                (other, mention)
                for other, mention in named[sentence]
                if other != index and first <= mention.first and mention.stop <= stop
            ]
            yield Occasion(sentence, index, own, is_pronoun, first, stop, near)


def _open_type(relation: Relation) -> str | None:
    """The type of an answer that is no name, such as "football", if the relation takes any."""
    own = sorted(relation.range.difference(ENTITY_TYPES))
    return own[0] if own else EntityType.THING if EntityType.THING in relation.range else None


def _may_be_object(cluster: Cluster, relation: Relation) -> bool:
    takes_own_type = not relation.range.issubset(ENTITY_TYPES)
    return cluster.fits(relation.range) or (takes_own_type and cluster.label in RENAMEABLE)


def _as_phrase(description: str) -> str:
    words = description.rstrip(".")
    return re.sub(r"^(?:The|An?)\b", lambda article: article.group().lower(), words)


def _text(reading: Reading, cluster: Cluster, occasion: Occasion) -> tuple[str, str]:
    """The sentence and the subject's name. The name takes the place of a pronoun."""
    start, end = reading.starts[occasion.own.first], reading.ends[occasion.own.stop - 1]
    name = written = reading.text[start:end]
    if occasion.is_pronoun:
        name = longest_name(reading, cluster)
        written = name + "'s" * (written.lower() in POSSESSIVES)
    before = reading.text[reading.starts[occasion.first] : start]
    return tidy(before + written + reading.text[end : reading.ends[occasion.stop - 1]]), tidy(name)


def _locate(reading: Reading, occasion: Occasion, answer: str) -> Mention | None:
    """The answer's words nearest to the subject. An answer that is not in the text is none."""
    words = re.findall(r"\w+", re.sub(r"^(?:the|an?) ", "", answer))
    pattern = re.compile(r"\b" + r"\W{0,4}".join(map(re.escape, words)) + r"\b", re.IGNORECASE)
    within = int(reading.starts[occasion.first]), int(reading.ends[occasion.stop - 1])
    spans = [
        Mention(
            *reading.tokens_in(*(at - reading.body_start for at in match.span())), EntityType.THING
        )
        for match in (pattern.finditer(reading.text, *within) if words else ())
    ]
    others = (span for span in spans if span.first < span.stop and not span.overlaps(occasion.own))
    return min(others, key=lambda span: abs(span.first - occasion.own.first), default=None)


def _settle(
    reading: Reading,
    clusters: list[Cluster],
    phrases: dict[tuple[str, str], int],
    obj: int | Mention,
    relation: Relation,
) -> int:
    """The object's cluster, made or given the relation's own type where need be."""
    if isinstance(obj, Mention):
        key = obj.label, fold(reading.surface(obj.first, obj.stop))
        if (index := phrases.setdefault(key, len(clusters))) == len(clusters):
            clusters.append(Cluster(obj.type, ()))
        mentions = tuple(sorted({*clusters[index].mentions, obj}))
        clusters[index] = replace(clusters[index], mentions=mentions)
        return index
    if not clusters[obj].fits(relation.range):
        kind = str(_open_type(relation))
        mentions = tuple(each._replace(subtype=kind) for each in clusters[obj].mentions)
        clusters[obj] = replace(clusters[obj], mentions=mentions)
    return obj


def _evidence(reading: Reading, subject: Cluster, occasion: Occasion) -> tuple[int, ...]:
    named = subject.last_named(reading.title_tokens, occasion.own.stop)
    return tuple(sorted({occasion.sentence, *reading.sentence_of[named].tolist()}))
