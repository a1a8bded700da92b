"""What each mention of a document brings to the question of who it is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from triplemill.graph.evidence import Evidence, digest
from triplemill.graph.identity import variants
from triplemill.graph.store import Row
from triplemill.schemas.names import NATIONALITIES, fold, initials, plain, without_legal_form
from triplemill.schemas.ontology import NAMED_TYPES, RELATIONS, VALUE_TYPES, EntityType

CLUES: dict[str, int] = {EntityType.PERSON: 6, EntityType.ORGANIZATION: 4}
NEIGHBOURS_WEIGHED = 12
CLUE_CHARACTERS = 100
# Too many share a country for it to say who someone is.
TO_COUNTRY = ("COUNTRY", "COUNTRY_OF_CITIZENSHIP", "COUNTRY_OF_ORIGIN", "CONTINENT")
SPLIT = "split "


class Sense(NamedTuple):
    """The part of a profile that corrections name, since it outlasts a change of heads or KB."""

    name: str
    type: str
    born: str = ""
    scope: str = ""
    """Equal names join only within one scope: a document, a split, or by default the graph."""

    @property
    def name_key(self) -> str:
        return f"name|{self.name}|{self.scope}"


class Traits(NamedTuple):
    """Mentions with equal traits are one profile, and always one entity."""

    name: str
    type: str
    born: str = ""
    scope: str = ""
    fits: str = ""
    """The types that its claims allow it."""
    died: str = ""
    kb_id: str = ""
    place: str = ""
    """Its id in GeoNames."""

    @property
    def sense(self) -> Sense:
        return Sense(*self[:4])

    @property
    def key(self) -> str:
        return f"{digest(self)}:{self.name}"


@dataclass(frozen=True)
class Mark:
    profile: str
    keys: list[str]
    """Profiles that share none of these are never compared."""


class Clue(NamedTuple):
    """Something named near a name of this family."""

    family: str
    weight: int
    context: str

    @property
    def key(self) -> str:
        family = self.family[:CLUE_CHARACTERS].replace("|", " ")
        return f"clue|{family}|{self.weight}|{self.context[:CLUE_CHARACTERS]}"

    @classmethod
    def of(cls, key: str) -> "Clue":
        _, family, weight, context = key.split("|", 3)
        return cls(family, int(weight), context)


SplitPlace = tuple[str, str, bool]
"""A document, a core name, and whether that is a person's."""


def split_place(document_id: str, mention: Row) -> SplitPlace:
    kind = mention["type"]
    return document_id, variants.core_name(mention["name"], kind), kind == EntityType.PERSON


class DocumentMarks:
    def __init__(self, evidence: Evidence, splits: Mapping[SplitPlace, str]) -> None:
        self._document = evidence.document
        self._splits = splits
        self._mentions = evidence.mentions
        self._fits = {each: set[str](NAMED_TYPES) for each in evidence.mentions}
        self._related: dict[str, set[str]] = defaultdict(set)
        self._dates: dict[tuple[str, str], str] = {}
        self._countries: set[str] = set()
        ranked = sorted(evidence.claims.items(), key=lambda pair: (pair[1]["confidence"], pair[0]))
        for (subject, relation, obj), _ in ranked:
            if relation in RELATIONS:
                self._fits[subject] &= RELATIONS[relation].domain
                self._fits[obj] &= RELATIONS[relation].range
            else:  # A user's relation is known to allow only the types that its ends have here.
                for end in (subject, obj):
                    if (kind := self._mentions[end]["type"]) in NAMED_TYPES:
                        self._fits[end] &= {kind}
            self._related[subject].add(obj)
            self._related[obj].add(subject)
            if relation in TO_COUNTRY:
                self._countries.add(obj)
            value = self._mentions[obj].get("value")
            if isinstance(value, str) and re.match(r"\d{4}", value):
                self._dates[subject, relation] = value[:10]
        self.traits = {each: self._traits(row) for each, row in evidence.mentions.items()}
        named = [each for each, traits in self.traits.items() if traits.type not in VALUE_TYPES]
        self._order = sorted(named, key=lambda each: (self._mentions[each]["spans"][:1], each))
        self._position = {each: at for at, each in enumerate(self._order)}
        self._families: dict[str, list[str]] = defaultdict(list)
        for each in self._order:
            for family in _families(self.traits[each]):
                self._families[family].append(each)

    def mark(self, mention_id: str) -> Mark:
        traits = self.traits[mention_id]
        keys = [traits.sense.name_key] if traits.type not in VALUE_TYPES else []
        if traits.scope.startswith(SPLIT):
            keys.append(f"split|{traits.scope.removeprefix(SPLIT)}")
        elif keys:
            keys += [f"kb|{traits.kb_id}"] if traits.kb_id else []
            keys += [f"place|{traits.place}"] if _is_usual_name(self._mentions[mention_id]) else []
            keys += self._stated_abbreviations(mention_id)
            keys += (clue.key for clue in self._clues(mention_id))
        return Mark(traits.key, sorted(set(keys)))

    def _traits(self, mention: Row) -> Traits:
        kind, own = mention["type"], digest([self._document["id"]])
        if kind in VALUE_TYPES:
            if "value" in mention:
                return Traits(f"{mention['value']!r} {mention.get('unit', '')}", kind)
            return Traits(fold(mention["name"]), kind, scope=own)  # Such as "Tuesday".
        place = split_place(self._document["id"], mention)
        _, core, is_person = place
        # A title such as "Aristotle" shows that the one word is a whole name.
        title = variants.core_name(self._document.get("title") or "", kind)
        scope = own if is_person and variants.is_bare(core) and core != title else ""
        if mention["id"] in self._countries:  # Otherwise "French" may be the language.
            core = NATIONALITIES.get(core, core)
        split, fits = self._splits.get(place), self._fits[mention["id"]]
        if without_legal_form(written := plain(mention["name"])) != written:
            fits = fits - {EntityType.PERSON}  # "John Smith Ltd" is not John Smith.
        return Traits(
            name=core,
            type=kind,
            born=self._dates.get((mention["id"], "DATE_OF_BIRTH"), ""),
            scope=f"{SPLIT}{split}" if split else scope,
            fits=" ".join(sorted(fits | {kind})),
            died=self._dates.get((mention["id"], "DATE_OF_DEATH"), "")[:4],
            kb_id="" if split else mention.get("kb_id", ""),
            place=mention.get("geonames_id", ""),
        )

    def _stated_abbreviations(self, mention_id: str) -> Iterator[str]:
        """Not any alias: one slip of coreference would join two things in the whole graph."""
        name, kind = self.traits[mention_id].name, self.traits[mention_id].type
        test = variants.abbreviates if kind == EntityType.ORGANIZATION else variants.is_acronym_of
        for alias in self._mentions[mention_id]["aliases"] if kind != EntityType.PERSON else ():
            if test(short := variants.core_name(alias, kind), name):
                yield Sense(short, kind).name_key

    def _clues(self, mention_id: str) -> Iterator[Clue]:
        traits = self.traits[mention_id]
        for family in _families(traits):
            kin = self._families[family]
            # Coreference left these apart, and they would agree on every clue.
            rivals = [each for each in kin[:NEIGHBOURS_WEIGHED] if each != mention_id]
            if any(may_be_one(traits.name, self.traits[each].name) for each in rivals):
                continue
            if traits.born:
                yield Clue(family, 3 if len(traits.born) > len("YYYY-MM") else 1, traits.born)
            for other in self._context(mention_id)[: CLUES[traits.type]]:
                is_telling = self.traits[other].type in CLUES
                yield Clue(family, 2 if is_telling else 1, self.traits[other].name)

    def _context(self, mention_id: str) -> list[str]:
        """What it has claims with, then what is named nearest to it."""
        at, related = self._position[mention_id], self._related[mention_id]
        near = self._order[max(at - NEIGHBOURS_WEIGHED, 0) : at + NEIGHBOURS_WEIGHED]
        others = {*near, *(related & self._position.keys())} - self._countries
        own = self.traits[mention_id].name
        return sorted(
            (each for each in others if not may_be_one(own, self.traits[each].name)),
            key=lambda each: (each not in related, abs(self._position[each] - at), each),
        )


def _is_usual_name(mention: Row) -> bool:
    """A town's other names in GeoNames include those of its province and of its forerunners."""
    if "geonames_id" not in mention:
        return False
    is_korean = bool(re.search("[가-힣]", mention["name"]))
    return (
        is_korean
        or "bounds" in mention
        or plain(mention["name"]) == plain(mention["geonames_name"])
    )


def may_be_one(name: str, other: str) -> bool:
    """Whether context could show that two core names are one thing's."""
    return (
        variants.person_distance(name, other) is not None
        or variants.abbreviates(name, other)
        or variants.abbreviates(other, name)
    )


def _families(traits: Traits) -> list[str]:
    """What a name has in common with each of its variants."""
    if traits.type == EntityType.PERSON:
        return [variants.parse_person(traits.name).family]
    if traits.type != EntityType.ORGANIZATION:
        return []
    short, letters = variants.short_form(traits.name), initials(traits.name)
    forms = [short] if short.count(" ") < 2 else []
    return [f"the {form}" for form in forms + [letters] * (len(letters) > 2)]
