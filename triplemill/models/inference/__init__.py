"""Relations between entities that share no document, after Son et al."""
