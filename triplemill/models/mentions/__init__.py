"""Typed mentions of named things, dates and quantities."""
