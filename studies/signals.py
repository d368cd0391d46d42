"""Sent inside the transaction that makes the change."""

from django.dispatch import Signal

study_created = Signal()  # study
hour_passed = Signal()  # from each worker, for housekeeping, and outside any transaction
members_changed = Signal()  # member: joined, was removed, or has other roles
