"""Which mentions in a document name the same thing."""
