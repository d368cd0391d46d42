"""Sent inside the transaction that makes the change, after `Study.touch`."""

from django.dispatch import Signal

# sentence_set: it became ready, gained or retired targets, or was archived or brought back.
targets_changed = Signal()
# target_ids: their lemma, category or morphology was corrected.
analyses_changed = Signal()
