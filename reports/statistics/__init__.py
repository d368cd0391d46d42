"""Estimates with intervals that respect pairs. Plain Python: arrays in, tables out."""
