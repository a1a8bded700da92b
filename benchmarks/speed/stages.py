"""Each stage's processor time in an ingest."""

import time
from collections import Counter
from functools import wraps

from triplemill.graph import writer
from triplemill.graph.identity.marks import DocumentMarks
from triplemill.graph.identity.update import IdentityUpdate
from triplemill.graph.match_keys import MatchKeys
from triplemill.models import extractor
from triplemill.models.english import English
from triplemill.models.passages.encoder import PassageEncoder
from triplemill.models.spatial.predict import SpatialFinder
from triplemill.models.trunk.encoder import Trunk
from triplemill.workers import inference, passage_cache
from triplemill.workers.linking import LinkingHeads

STAGES = {
    "trunk": [(Trunk, "tokenize"), (Trunk, "features")],
    "mentions_and_coreference": [(English, "find_mentions"), (English, "find_clusters")],
    "relations": [(English, "find_claims")],
    "review": [
        (extractor, "asserted"),
        (extractor, "without_conflicts"),
        (extractor, "settle_nationalities"),
    ],
    "spatial": [(SpatialFinder, "find"), (extractor, "describe_scene"), (extractor, "locate")],
    "vectors": [(LinkingHeads, "with_vectors")],
    "linking": [(LinkingHeads, "link")],
    "identity": [
        (DocumentMarks, "__init__"),
        (DocumentMarks, "mark"),
        (IdentityUpdate, "change"),
        (IdentityUpdate, "settle"),
        (MatchKeys, "save"),
        (writer, "settle_origins"),
    ],
    "writing_with_identity": [(writer, "_replace")],
    "passages": [(PassageEncoder, "passages"), (passage_cache, "_catch_up")],
    "cross_document": [(inference, "_infer_some")],
}


def timed(function, stage, seconds):
    @wraps(function)
    def run(*arguments, **keywords):
        started = time.thread_time()
        try:
            return function(*arguments, **keywords)
        finally:
            spent = time.thread_time() - started
            seconds[stage] += spent

    return run


def time_stages():
    """The counter fills as this process works."""
    seconds = Counter()
    for stage, functions in STAGES.items():
        for owner, name in functions:
            setattr(owner, name, timed(getattr(owner, name), stage, seconds))
    return seconds


def shares(seconds, whole):
    """With the trunk as 1. The rest is reading, checks, and the store's own threads."""
    own = {stage: seconds[stage] for stage in STAGES}
    rest = whole - sum(own.values()) + own["identity"]
    every = {**own, "rest": rest, "whole": whole}
    return {stage: round(spent / seconds["trunk"], 3) for stage, spent in every.items()}
