"""Scores of the heads against labelled documents."""
