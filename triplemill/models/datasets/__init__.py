"""Labelled data sets, read into one shape."""
