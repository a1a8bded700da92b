"""Heads for the entity types and relations of a user's own labels."""
