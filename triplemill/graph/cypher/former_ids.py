"""Statements on ids whose mention is gone although its document is not."""

CREATE = """
UNWIND $rows AS row CREATE (:FormerId {id: row.id, document: row.document, mention: row.mention})"""
DELETE = "UNWIND $ids AS id MATCH (f:FormerId {id: id}) DELETE f"
DELETE_OF_DOCUMENTS = "UNWIND $ids AS id MATCH (f:FormerId {document: id}) DELETE f"

_ROW = "f.id AS id, f.document AS document, f.mention AS mention"
BY_ID = f"MATCH (f:FormerId {{id: $id}}) RETURN {_ROW}"
LEADING_TO = f"UNWIND $ids AS each MATCH (f:FormerId {{mention: each}}) RETURN {_ROW}"
OF_DOCUMENTS = f"UNWIND $ids AS each MATCH (f:FormerId {{document: each}}) RETURN {_ROW}"
