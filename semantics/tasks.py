"""Imported at start, for these modules' job handlers and signal receivers."""

from semantics import library, measures, synonyms, wordnets

__all__ = ["library", "measures", "synonyms", "wordnets"]
