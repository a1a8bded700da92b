"""Cypher, the store, entity identity and RDF. Knows no model."""
