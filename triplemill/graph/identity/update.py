"""Adds and takes away mentions, and joins again the profiles that this touches."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from triplemill.graph.cypher import identity as cypher
from triplemill.graph.identity.marks import Mark, Sense, Traits, may_be_one
from triplemill.graph.identity.profiles import Profile, describe
from triplemill.graph.identity.rules import join_profiles, kb_ids
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.standing import Corrections, Party
from triplemill.graph.store import Row, Run
from triplemill.schemas.ontology import VALUE_TYPES

CROWD = 32
"""A clue that more profiles have says nothing, and comparing them all would be slow."""


@dataclass(frozen=True)
class Outcome:
    entities: list[Row]
    """Every entity that may be new or changed."""
    ended: list[str]
    moves: dict[str, dict[str, str]]
    """For an entity, the profiles that leave it and the entity that each goes to."""


class IdentityUpdate:
    """Lasts for one transaction, which must hold the graph's lock."""

    def __init__(self, run: Run, keys: MatchKeys, corrections: Corrections) -> None:
        self._run, self._keys, self._corrections = run, keys, corrections
        self.profiles: dict[str, Profile] = {}
        self._stored: dict[str, Row] = {}

    def load(self, keys: Iterable[str]) -> None:
        if missing := sorted(set(keys) - self.profiles.keys()):
            for row in self._run(cypher.PROFILES, keys=missing):
                self._stored[row["key"]] = {k: v for k, v in row.items() if v is not None}
                self.profiles[row["key"]] = Profile.from_row(row)

    def stored_entity(self, profile: Profile) -> str | None:
        return self._stored.get(profile.key, {}).get("entity")

    def find(self, parties: Collection[Party]) -> list[list[Profile]]:
        """For each party to a correction, its profiles: those just emptied too."""
        senses = {sense for party in parties for sense in party}
        named = {sense.name_key for sense in senses if sense.type not in VALUE_TYPES}
        self._keys.load(named)
        self.load(holder for key in named for holder in self._keys.holders(key))
        self.load(Traits(*sense).key for sense in senses if sense.type in VALUE_TYPES)
        by_sense: dict[Sense, list[Profile]] = defaultdict(list)
        for profile in self.profiles.values() if senses else ():
            by_sense[profile.traits.sense].append(profile)
        return [
            [
                profile
                for sense, bearers in party.items()
                for profile in by_sense[sense]
                if bearers.include(profile.traits)
            ]
            for party in parties
        ]

    def change(
        self, removed: list[tuple[Row, Mark]], added: list[tuple[Row, Mark, Traits]]
    ) -> set[str]:
        """Call it once the removed mentions are deleted. Returns the profiles to settle."""
        marks = [mark for _, mark in removed] + [mark for _, mark, _ in added]
        touched, keys = (
            {mark.profile for mark in marks},
            {key for mark in marks for key in mark.keys},
        )
        self.load(touched)
        self._keys.load(keys)
        before = {key: self._sharers(key) for key in keys}
        lost_anchor = {}
        for mention, mark in removed:
            self._tally(mention, mark, -1)
            if (profile := self.profiles[mark.profile]).anchor == mention["id"]:
                lost_anchor[profile.key] = profile
        returning = {(mention["id"], mark.profile) for mention, mark, _ in added}
        self._reanchor(
            [one for one in lost_anchor.values() if (one.anchor, one.key) not in returning]
        )
        for mention, mark, traits in added:
            profile = self.profiles.setdefault(mark.profile, Profile(mark.profile, traits))
            profile.anchor = min(mention["id"], profile.anchor or mention["id"])
            self._tally(mention, mark, 1)
        changed = {key: after for key in keys if (after := self._sharers(key)) != before[key]}
        touched.update(*(before[key] | after for key, after in changed.items()))
        self.load(touched)
        for key, after in changed.items():
            for holder in before[key] - after:
                self.profiles[holder].shared.discard(key)
            for holder in after:
                self.profiles[holder].shared.add(key)
        return touched

    def settle(self, seeds: Iterable[str]) -> Outcome:
        reached, merges = self._reach(set(seeds))
        living = [profile for profile in reached if profile.count]
        keys = {profile.key for profile in living}
        shared = {
            key: {
                self.profiles[holder]: count
                for holder, count in self._keys.holders(key).items()
                if holder in keys
            }
            for key in set().union(*(profile.shared for profile in living))
        }
        partition = join_profiles(living, shared, merges)
        clusters = partition.clusters(living)
        linked = kb_ids(clusters)
        entities = [describe(cluster.members, linked.get(cluster)) for cluster in clusters]
        earlier = {profile.entity for profile in reached if profile.entity}
        moves: dict[str, dict[str, str]] = defaultdict(dict)
        for cluster, entity in zip(clusters, entities, strict=True):
            for profile in cluster.members:
                if profile.entity not in (None, entity["key"]):
                    moves[profile.entity][profile.key] = entity["key"]
                profile.entity, profile.reason = entity["key"], partition.reasons.get(profile.key)
        rows = [row for one in living if (row := one.to_row()) != self._stored.get(one.key)]
        self._run(cypher.PUT_PROFILES, rows=rows)
        if emptied := [profile.key for profile in reached if not profile.count]:
            self._run(cypher.DELETE_PROFILES, keys=emptied)
        return Outcome(entities, sorted(earlier - {entity["key"] for entity in entities}), moves)

    def _tally(self, mention: Row, mark: Mark, change: int) -> None:
        self.profiles[mark.profile].tally(mention, change)
        for key in mark.keys:
            self._keys.tally(key, mark.profile, change)

    def _sharers(self, key: str) -> set[str]:
        holders = self._keys.holders(key)
        is_crowded = key.startswith("clue|") and len(holders) > CROWD
        return set(holders) if len(holders) > 1 and not is_crowded else set()

    def _reanchor(self, profiles: list[Profile]) -> None:
        for profile in profiles:
            profile.anchor = None
        if rows := [{"entity": one.entity, "profile": one.key} for one in profiles if one.count]:
            for row in self._run(cypher.LEAST_MENTIONS, rows=rows):
                self.profiles[row["profile"]].anchor = row["id"]

    def _reach(self, seeds: set[str]) -> tuple[list[Profile], dict[str, list[Profile]]]:
        """Every profile whose entity could depend on the seeds, and the merges among them."""
        reached: set[str] = set()
        merges: dict[str, list[Profile]] = {}
        while frontier := seeds - reached:
            reached |= frontier
            self.load(frontier)
            profiles = [self.profiles[key] for key in frontier]
            self._keys.load({key for profile in profiles for key in profile.shared})
            for profile in profiles:
                for key in profile.shared:
                    seeds.update(
                        holder
                        for holder in self._keys.holders(key).keys() - seeds
                        if not key.startswith("clue|")
                        or may_be_one(profile.traits.name, holder.partition(":")[2])
                    )
            due = self._corrections.merges_of(profile.traits.sense for profile in profiles)
            due = {each: party for each, party in due.items() if each not in merges}
            for each, own in zip(due, self.find(due.values()), strict=True):
                merges[each] = [profile for profile in own if profile.count]
                seeds.update(profile.key for profile in own)
        return [self.profiles[key] for key in sorted(reached)], merges
