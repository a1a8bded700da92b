"""Every Cypher statement of ours. Users' text only ever travels in parameters."""
