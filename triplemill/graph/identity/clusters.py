"""Sets of profiles, and what keeps two sets apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from triplemill.graph.identity.profiles import Profile
from triplemill.schemas.ontology import NAMED_TYPES, EntityType

LONGEST_LIFE = 120


@dataclass(eq=False)
class Cluster:
    members: list[Profile]
    key: str
    """The least of its members' keys, which orders clusters."""
    count: int
    names: set[str]
    types: set[str]
    fits: set[str]
    born: set[str]
    died: set[str]
    kb_ids: set[str]
    places: set[str]

    @classmethod
    def of(cls, profile: Profile) -> "Cluster":
        traits = profile.traits
        known = ({value} - {""} for value in (traits.born, traits.died, traits.kb_id, traits.place))
        fits = set(traits.fits.split())
        return cls(
            [profile], profile.key, profile.count, {traits.name}, {traits.type}, fits, *known
        )

    def admits(self, other: "Cluster") -> bool:
        """Whether nothing known of the two says that they are different things."""
        births = [
            one.startswith(two) or two.startswith(one) for one in self.born for two in other.born
        ]
        lives = [*product(self.born, other.died), *product(other.born, self.died)]
        return (
            (not births or any(births))
            and (
                not lives
                or any(0 <= int(end) - int(start[:4]) <= LONGEST_LIFE for start, end in lives)
            )
            and not _differ(self.died, other.died)
            and not _differ(self.kb_ids, other.kb_ids)
            and not _differ(self.places, other.places)
            and self._has_type_with(other)
        )

    def _has_type_with(self, other: "Cluster") -> bool:
        """One type must suit the claims of both, so that no fact breaks a domain or a range."""
        types = (self.types | other.types) & NAMED_TYPES
        own = (self.types | other.types) - types
        if len(own) > 1 or not types:  # A user's type is a kind of any built-in one.
            return len(own) == 1
        suitable = self.fits & other.fits & types
        if EntityType.PERSON in types:
            return EntityType.PERSON in suitable and EntityType.PLACE not in types
        return bool(suitable)

    def absorb(self, other: "Cluster") -> None:
        self.members += other.members
        self.key = min(self.key, other.key)
        self.count += other.count
        self.names |= other.names
        self.types |= other.types
        self.fits &= other.fits
        self.died |= other.died
        self.kb_ids |= other.kb_ids
        self.places |= other.places
        # Only the fullest dates stay, or "1950" would agree with every day of that year.
        born = self.born | other.born
        self.born = {one for one in born if not any(two.startswith(f"{one}-") for two in born)}


def _differ(one: set[str], other: set[str]) -> bool:
    return bool(one and other) and one.isdisjoint(other)


class Partition:
    """Starts with every profile alone, and remembers why each joined others."""

    def __init__(self, profiles: Iterable[Profile]) -> None:
        self._of = {profile.key: Cluster.of(profile) for profile in profiles}
        self.reasons: dict[str, str] = {}

    def __getitem__(self, profile: Profile) -> Cluster:
        return self._of[profile.key]

    def clusters(self, profiles: Iterable[Profile]) -> list[Cluster]:
        """The largest first."""
        return sorted({self[one] for one in profiles}, key=lambda one: (-one.count, one.key))

    def join(self, one: Cluster, other: Cluster, reason: str) -> None:
        if (one := self[one.members[0]]) is (other := self[other.members[0]]):
            return
        kept, joining = sorted((one, other), key=lambda each: (-each.count, each.key))
        # Each cluster has one member without a reason, so each join is recorded exactly once.
        root = next(member for member in joining.members if member.key not in self.reasons)
        self.reasons[root.key] = reason
        for member in joining.members:
            self._of[member.key] = kept
        kept.absorb(joining)

    def join_if_admitted(self, one: Cluster, other: Cluster, reason: str) -> bool:
        if admitted := self[one.members[0]].admits(self[other.members[0]]):
            self.join(one, other, reason)
        return admitted
