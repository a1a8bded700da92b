"""The paper's four prompts, and every answer that the ontology allows.

1 and 2 name the task and mark the pair; 3 asks a question and marks it; 4 only asks.
All but 1 are answered with the types and the family first.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from triplemill.models.datasets.pairs import NO_RELATION, LabelledPair
from triplemill.schemas.ontology import KLUE_LABELS, RELATIONS, EntityType

TASK = "Relation task - sent: {text}"
QUESTIONS = {
    "en": '{text} How are "{subject}" and "{object}" related? Give their types, then the answer.',
    "ko": '{text} 이 문장에서 "{subject}", "{object}"의 관계는? 유형부터 차례로 답하라.',
}
FAMILIES = {"per": "person", "org": "organization"}


class Answer(NamedTuple):
    subject: EntityType
    object: EntityType
    label: str
    """A relation's name for English, and KLUE's label for Korean."""

    def written(self, prompt: int) -> str:
        family, _, name = self.label.rpartition(":")
        words = name.lower().replace("_", " ").replace("/", " or ")
        if prompt == 1:
            return f"{FAMILIES[family]} {words}" if family else words
        family = "none" if self.label == NO_RELATION else FAMILIES.get(family, self.subject.lower())
        types = f"{self.subject}, {self.object}".lower()
        return f"Types: {types}. Family: {family}. Answer: {words}"


def answer_of(pair: LabelledPair) -> Answer:
    return Answer(pair.subject.type, pair.object.type, pair.label)


def allowed_answers(language: str) -> Iterator[Answer]:
    for subject, obj in product(EntityType, repeat=2):
        yield Answer(subject, obj, NO_RELATION)
        if language == "ko":  # KLUE's types of objects are too loose to hold it to a range.
            labels = [each for each in KLUE_LABELS if FAMILIES[each[:3]] == subject.lower()]
        else:
            labels = [
                one.name
                for one in RELATIONS.values()
                if subject in one.domain and obj in one.range and not one.korean_only
            ]
        yield from (Answer(subject, obj, label) for label in labels)


def prompt_for(pair: LabelledPair, prompt: int, language: str) -> str:
    text = pair.text
    names = {"subject": text[slice(*pair.subject[:2])], "object": text[slice(*pair.object[:2])]}
    if prompt < 4:
        # T5's vocabulary has no "<".
        marks = [(pair.subject.start, "[sub] "), (pair.subject.end, " [/sub]")]
        marks += [(pair.object.start, "[obj] "), (pair.object.end, " [/obj]")]
        for at, mark in sorted(marks, reverse=True):
            text = text[:at] + mark + text[at:]
    return " ".join(
        (TASK if prompt < 3 else QUESTIONS[language]).format(text=text, **names).split()
    )
