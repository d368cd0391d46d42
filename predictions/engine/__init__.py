"""Masked-word prediction, with no Django in it. Only `values` is free of torch."""
