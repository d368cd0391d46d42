"""Importing these modules registers their jobs."""

from corpora import frequency, importing, refreshing, uploads

__all__ = ["frequency", "importing", "refreshing", "uploads"]
