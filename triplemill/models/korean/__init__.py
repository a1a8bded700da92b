"""What Korean needs of its own: morphemes, mentions, coreference and relations."""
