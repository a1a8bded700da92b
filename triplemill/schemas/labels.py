"""A document with the user's labels: the part of an extraction that training reads."""

from typing import Annotated, Self

from pydantic import AfterValidator, BaseModel, Field, model_validator

from triplemill.schemas.documents import LONGEST_TEXT, Label
from triplemill.schemas.errors import InputError
from triplemill.schemas.names import country_of, plain, without_possessive
from triplemill.schemas.ontology import VALUE_TYPES, checked_relation, checked_type
from triplemill.schemas.spans import Span


class LabelledEntity(BaseModel, frozen=True, coerce_numbers_to_str=True):
    id: str
    type: Annotated[str, AfterValidator(checked_type)]
    name: str | None = None
    mentions: list[Span]
    pronouns: list[Span] = []
    title_mentions: list[Span] = []


class LabelledFact(BaseModel, frozen=True, coerce_numbers_to_str=True):
    subject: str
    relation: Annotated[str, AfterValidator(checked_relation)]
    object: str
    evidence: list[Span] = []


class LabelledText(BaseModel, frozen=True):
    text: str = Field(min_length=1, max_length=LONGEST_TEXT)
    title: Label | None = None
    entities: list[LabelledEntity]
    facts: list[LabelledFact] = []

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        types: dict[str, str] = {}
        for entity in self.entities:
            if entity.id in types:
                raise InputError(f"Two entities have the id {entity.id!r}. Give each its own.")
            types[entity.id] = entity.type
            self._check_mentions(entity)
        for fact in self.facts:
            for end in (fact.subject, fact.object):
                if end not in types:
                    raise InputError(
                        f"A fact names {end!r}, which is no entity's id. Add the entity."
                    )
            if fact.subject == fact.object or types[fact.subject] in VALUE_TYPES:
                raise InputError(
                    f"{fact.subject!r} cannot be the subject of {fact.relation}. A subject is "
                    "not a date, a quantity or the object itself."
                )
            _words(self.text, fact.evidence)
        return self

    def _check_mentions(self, entity: LabelledEntity) -> None:
        written = _words(self.text, entity.mentions) + _words(
            self.title or "", entity.title_mentions
        )
        _words(self.text, entity.pronouns)
        if not written:
            raise InputError(f"Entity {entity.id!r} has no mention. Give its start and end.")
        # Offsets in bytes, or with an inclusive end, would otherwise teach nonsense unnoticed.
        # `extract` gives a nationality its country's name.
        spelled = [plain(without_possessive(each)) for each in written] + list(map(plain, written))
        if entity.name and not any(plain(entity.name) in one or country_of(one) for one in spelled):
            raise InputError(
                f"Entity {entity.id!r} is named {entity.name[:80]!r} but its span holds "
                f"{written[0][:80]!r}. Count code points, end exclusive, or leave the name out."
            )


def _words(text: str, spans: list[Span]) -> list[str]:
    for span in spans:
        if not (0 <= span.start < span.end <= len(text) and text[span.start : span.end].strip()):
            raise InputError(
                f"The span from {span.start} to {span.end} holds no word of a text of "
                f"{len(text)} characters. Count code points, end exclusive."
            )
    return [text[span.start : span.end] for span in spans]
