"""Links names to a knowledge base: candidates, biaffine typing, NIL and triaffine scores."""
