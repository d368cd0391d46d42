"""Sent inside the transaction that makes the change, after `Study.touch`."""

from django.dispatch import Signal

predictions_stored = Signal()  # run, target_ids
# sentence_set: some of its predictions were deleted, with their run or as outdated.
predictions_removed = Signal()
