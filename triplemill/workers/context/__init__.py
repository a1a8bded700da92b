"""Passages and facts for a question."""
