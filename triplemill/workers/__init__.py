"""Readers, the pipeline and its local runner."""
