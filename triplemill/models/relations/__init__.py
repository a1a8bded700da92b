"""Document-level relations, with their evidence."""
