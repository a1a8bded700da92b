"""Passages and their vectors."""
