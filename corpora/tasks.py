"""Importing these modules registers their jobs."""

from corpora import frequency, refreshing
from corpora.desk import applying, parsing
from corpora.imports import commit, uploads

__all__ = ["applying", "commit", "frequency", "parsing", "refreshing", "uploads"]
