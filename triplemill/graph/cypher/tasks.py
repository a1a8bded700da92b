"""Statements on the queue: a Task for each accepted document that is not done, and Jobs."""

CREATE_JOB = "MERGE (j:Job {id: $job}) ON CREATE SET j.total = 0"
JOB_TOTAL = "MATCH (j:Job {id: $job}) RETURN j.total AS total"
PUT_TASKS = "UNWIND $rows AS row MERGE (t:Task {document: row.document}) SET t = row"

JOIN_JOB = """
MATCH (j:Job {id: $job})
UNWIND $ids AS id
MATCH (t:Task {document: id})
WHERE NOT EXISTS { MATCH (t)-[:IN_JOB]->(other) WHERE other.id = $job }
CREATE (t)-[:IN_JOB]->(j)
RETURN id"""

GROW_JOB = "MATCH (j:Job {id: $job}) SET j.total = j.total + $count"

ADD_REJECTIONS = """
MATCH (j:Job {id: $job})
UNWIND $rows AS row
CREATE (:Rejection {document: row.source, status: 'failed', error: row.cause})-[:IN_JOB]->(j)"""

LOCK_TASKS = """
UNWIND $ids AS id MATCH (t:Task {document: id}) SET t.document = id
RETURN id, t.status AS status, t.attempts AS attempts, t.token AS token,
       t.lease < timestamp() AS expired"""

# The store's clock, so that workers' clocks need not agree.
CLAIM = """
UNWIND $ids AS id MATCH (t:Task {document: id})
SET t.status = 'running', t.attempts = t.attempts + 1, t.token = $token, t.worker = $worker,
    t.lease = timestamp() + $milliseconds
RETURN t.payload AS payload, t.attempts AS attempts"""

EXTEND_LEASE = """
UNWIND $ids AS id MATCH (t:Task {document: id}) SET t.lease = timestamp() + $milliseconds"""

UPDATE_TASKS = "UNWIND $ids AS id MATCH (t:Task {document: id}) SET t += $change"
DELETE_TASKS = "UNWIND $ids AS id MATCH (t:Task {document: id}) DETACH DELETE t"

QUEUED = "MATCH (t:Task) WHERE t.status = 'queued' RETURN t.document AS id LIMIT $limit"
EXPIRED = (
    "MATCH (t:Task) WHERE t.status = 'running' AND t.lease < timestamp() RETURN t.document AS id"
)
WITH_STATUS = "MATCH (t:Task) WHERE t.status IN $statuses RETURN t.document AS id"
COUNT_TASKS = "MATCH (t:Task) RETURN t.status AS status, count(*) AS count"

TASKS_BY_ID = "UNWIND $ids AS id MATCH (t:Task {document: id}) RETURN properties(t) AS task"

IN_JOB_WITH_STATUS = """
MATCH (:Job {id: $job})<-[:IN_JOB]-(t:Task) WHERE t.status IN $statuses
RETURN t.document AS id, t.job AS latest_job"""

COUNT_IN_JOB = "MATCH (:Job {id: $job})<-[:IN_JOB]-(t) RETURN t.status AS status, count(*) AS count"

FAILURES_IN_JOB = """
MATCH (:Job {id: $job})<-[:IN_JOB]-(t) WHERE t.status = 'failed'
RETURN t.document AS source, t.error AS cause ORDER BY source SKIP $offset LIMIT $limit"""
