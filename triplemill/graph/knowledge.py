"""Brings the knowledge layer into line with a change to the evidence or to the corrections."""

from collections.abc import Collection, Iterable, Mapping
from itertools import groupby

from triplemill.graph.cypher import facts as fact_cypher
from triplemill.graph.cypher import identity as cypher
from triplemill.graph.evidence import FactKey
from triplemill.graph.facts import Votes, settle_facts, votes_of
from triplemill.graph.identity.update import IdentityUpdate, Outcome
from triplemill.graph.inferences import InferenceUpkeep
from triplemill.graph.match_keys import MatchKeys
from triplemill.graph.rejected import rejected_facts
from triplemill.graph.standing import Corrections
from triplemill.graph.store import Run
from triplemill.schemas.ontology import relation_named


class KnowledgeUpdate:
    """Settle the entities, write any new evidence, then finish. All under the graph's lock."""

    def __init__(self, run: Run, corrections: Corrections) -> None:
        self._run, self._corrections = run, corrections
        self.keys = MatchKeys(run)
        self.identity = IdentityUpdate(run, self.keys, corrections)
        self.inferences = InferenceUpkeep(run)
        self.doubtful: set[FactKey] = set()
        """Facts to count again from all their claims."""
        self._ended: list[str] = []

    def settle_entities(self, profiles: Iterable[str]) -> None:
        outcome = self.identity.settle(profiles)
        self._ended = outcome.ended
        for kind, own in groupby(sorted(outcome.entities, key=_type), _type):
            self._run(cypher.put_entities(kind), rows=list(own))
        if outcome.moves:
            self.inferences.drop_of_entities(outcome.moves)
            self._move_mentions(outcome)

    def doubt_documents(self, ids: Collection[str]) -> None:
        if ids:
            self.doubtful.update(
                votes_of(self._run(fact_cypher.CLAIMS_OF_DOCUMENTS, ids=sorted(ids)))
            )

    def finish(self, lost: Votes, gained: Votes) -> None:
        rejections = self._corrections.rejections
        due = self._corrections.rejections_of(
            profile.traits.sense for profile in self.identity.profiles.values()
        )
        # A doubtful fact may have ends that the update has not looked at.
        relations = {name for fact in self.doubtful for name in _with_inverse(fact.relation)}
        due |= {each for each, one in rejections.items() if one.relation in relations}
        before, after = rejected_facts(self.identity, (rejections[each] for each in due))
        doubtful = self.doubtful | (before ^ after)
        self.inferences.drop_of_entities({fact.subject for fact in after - before})
        self.inferences.make_way(
            dict.fromkeys(lost, 0.0)
            | {fact: max(vote.confidence for vote in own) for fact, own in gained.items()}
            | dict.fromkeys(doubtful, 1.0)
        )
        settle_facts(self._run, lost, gained, doubtful, after, self._sizes)
        if self._ended:
            self._run(cypher.DELETE_ENTITIES, keys=self._ended)
        self.keys.save()
        self.inferences.save()

    def _move_mentions(self, outcome: Outcome) -> None:
        leaving = [{"entity": key, "profiles": sorted(own)} for key, own in outcome.moves.items()]
        moves = [
            {"id": row["id"], "entity": outcome.moves[row["entity"]][row["profile"]]}
            for row in self._run(cypher.MENTIONS_OF_PROFILES, rows=leaving)
        ]
        targets: dict[str, str] = {move["id"]: move["entity"] for move in moves}
        claims = self._run(fact_cypher.CLAIMS_OF_MENTIONS, ids=list(targets))
        for claim in claims:
            ends = [claim["near"], claim["far"]]
            moved = [targets[claim["id"]], targets.get(claim["far_id"], str(claim["far"]))]
            for near, far in (ends, moved):
                if near != far:
                    subject, obj = (near, far) if claim["is_subject"] else (far, near)
                    self.doubtful.add(FactKey(subject, claim["relation"], obj))
        self._run(cypher.DETACH_MENTIONS, rows=moves)
        self._run(cypher.ATTACH_MENTIONS, rows=moves)

    def _sizes(self, entities: set[str]) -> Mapping[str, int]:
        """An entity's key is that of its lead profile, which is about its largest."""
        self.identity.load(entities)
        profiles = self.identity.profiles
        return {
            key: profiles[key].count for key in entities.difference(self._ended) & profiles.keys()
        }


def _type(entity: Mapping[str, str]) -> str:
    return entity["type"]


def _with_inverse(relation: str) -> tuple[str, str | None]:
    return relation, relation_named(relation).inverse
