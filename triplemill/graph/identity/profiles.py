"""A profile totals the mentions that have equal traits. An entity is a set of profiles."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from triplemill.graph.cypher import identity as cypher
from triplemill.graph.identity.marks import Traits
from triplemill.graph.identity.variants import is_bare
from triplemill.graph.store import Row, Run
from triplemill.schemas.names import NATIONALITIES, fold
from triplemill.schemas.ontology import EntityType
from triplemill.schemas.places import PLACE_FIELDS

EXACT_COUNTS = 16
CONSTANTS = ("value", "unit", *PLACE_FIELDS)
TYPE_PREFERENCE = ("Person", "Place", "Organization", "Thing", "Date", "Quantity")


@dataclass(eq=False)
class Profile:
    key: str
    traits: Traits
    names: Counter[str] = field(default_factory=Counter)
    aliases: Counter[str] = field(default_factory=Counter)
    fine_types: Counter[str] = field(default_factory=Counter)
    """Each list as JSON. They differ only while the graph is being relinked."""
    constants: Row = field(default_factory=dict)
    shared: set[str] = field(default_factory=set)
    """The match keys that it has in common with others."""
    anchor: str | None = None
    """The least id among its mentions."""
    entity: str | None = None
    reason: str | None = None

    @classmethod
    def from_row(cls, row: Row) -> "Profile":
        traits, names, aliases, fine_types, constants, shared = json.loads(row["totals"])
        counters = Counter(names), Counter(aliases), Counter(fine_types)
        outcome = row["anchor"], row["entity"], row.get("reason")
        return cls(row["key"], Traits(*traits), *counters, constants, set(shared), *outcome)

    def to_row(self) -> Row:
        counters = +self.names, +self.aliases, +self.fine_types
        totals = [self.traits, *counters, self.constants, sorted(self.shared)]
        row = {"key": self.key, "anchor": self.anchor, "entity": self.entity}
        reason = {"reason": self.reason} if self.reason else {}
        return {**row, **reason, "totals": json.dumps(totals, sort_keys=True, ensure_ascii=False)}

    @property
    def count(self) -> int:
        return self.names.total()

    @property
    def rank(self) -> int:
        """Coarse once large, so that two large profiles do not keep overtaking each other."""
        return min(self.count, EXACT_COUNTS + self.count.bit_length())

    def tally(self, mention: Row, change: int) -> None:
        self.names[mention["name"]] += change
        for alias in mention["aliases"]:
            self.aliases[alias] += change
        if self.traits.kb_id:
            self.fine_types[json.dumps(mention.get("fine_types", []))] += change
        self.constants = {name: mention[name] for name in CONSTANTS if name in mention}


def mention_counts(run: Run, entities: Iterable[str]) -> dict[str, int]:
    """Roughly: an entity's key is that of its lead profile, which is about its largest."""
    rows = run(cypher.PROFILES, keys=sorted(entities))
    return {row["key"]: Profile.from_row(row).count for row in rows}


def lead_of(profiles: Sequence[Profile]) -> Profile:
    """The profile that gives an entity its key and type: the largest whose type fits all claims."""
    fits = {profile.traits.fits for profile in profiles}
    return min(
        profiles,
        key=lambda one: (
            one.traits.type in TYPE_PREFERENCE,  # A user's own type says most.
            not all(one.traits.type in each for each in fits),
            -one.rank,
            TYPE_PREFERENCE.index(one.traits.type) if one.traits.type in TYPE_PREFERENCE else 0,
            one.key,
        ),
    )


def describe(profiles: Sequence[Profile], kb_id: str | None) -> Row:
    """An entity's properties.

    The id is that of the anchor, the mention with the least id. So an id that was handed out
    leads through its mention to the current entity, even once another anchor has taken over.
    """
    lead = lead_of(profiles)
    row = {
        "key": lead.key,
        "id": min(profile.anchor or "" for profile in profiles),
        "name": best_name(profiles),
        "type": lead.traits.type,
        "aliases": sorted({alias for profile in profiles for alias in +profile.aliases}),
        **lead.constants,
    }
    if lead.traits.type == EntityType.PLACE and (
        placed := [one for one in profiles if one.traits.place]
    ):
        row |= lead_of(placed).constants
    if kb_id:
        lists = (each for one in profiles if one.traits.kb_id == kb_id for each in +one.fine_types)
        row |= {"kb_id": kb_id, "fine_types": json.loads(min(lists))}
    return row


def best_name(profiles: Sequence[Profile]) -> str:
    """The most frequent, in its least odd spelling. A bare surname or an adjective comes last."""
    counts: Counter[str] = Counter()
    names = []
    for profile in profiles:
        is_surname = profile.traits.type == EntityType.PERSON and is_bare(profile.traits.name)
        for name, count in (+profile.names).items():
            counts[fold(name)] += count
            names.append((is_surname or fold(name) in NATIONALITIES, name))

    def order(candidate: tuple[bool, str]) -> tuple[object, ...]:
        is_weak, name = candidate
        oddness = name[:1].islower(), name.isupper()
        return is_weak, -counts[fold(name)], -len(name.split()), oddness, name

    return min(names, key=order)[1]
