"""The shared types, the ontology and the settings."""
