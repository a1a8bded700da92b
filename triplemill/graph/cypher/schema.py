"""Indexes and the format stamp."""

KEYS = (
    ("Document", "id"),
    ("Mention", "id"),
    ("Entity", "key"),
    ("Task", "document"),
    ("Job", "id"),
    ("Meta", "format_version"),
    ("NameProfile", "key"),
    ("MatchKey", "key"),
    ("DocumentFootprint", "document"),
    ("FormerId", "id"),
    ("GraphCorrection", "id"),
    ("KbPart", "key"),
    ("Inference", "id"),
)
LOOKUPS = (
    ("Entity", "id"),
    ("Entity", "name"),
    ("Entity", "kb_id"),
    ("DocumentFootprint", "wording"),
    ("DocumentFootprint", "origin"),
    ("FormerId", "document"),
    ("FormerId", "mention"),
    ("SpatialLink", "document"),
    ("DocumentFootprint", "revision"),
    ("Inference", "subject"),
    ("Inference", "bridge"),
    ("Inference", "object"),
)

# Here a unique constraint would see a duplicate when a new node gains a label.
ARCADEDB = [
    f"CREATE INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{key})" for label, key in KEYS + LOOKUPS
]
# Here it is what stops two workers from merging one node twice.
NEO4J = [
    *(
        f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
        for label, key in KEYS
    ),
    *(
        f"CREATE INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{key})"
        for label, key in (*LOOKUPS, ("Task", "status"))
    ),
]

FORMAT_VERSION = (
    "MATCH (meta:Meta) WHERE meta.format_version IS NOT NULL RETURN meta.format_version AS version"
)
STAMP_FORMAT = "MERGE (:Meta {format_version: $version})"
