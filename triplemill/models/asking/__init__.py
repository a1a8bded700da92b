"""Relations that nobody trained for: a T5 model is asked about each sentence."""
