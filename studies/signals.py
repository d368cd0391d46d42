"""Sent inside the transaction that makes the change."""

from django.dispatch import Signal

study_created = Signal()  # study
members_changed = Signal()  # member: joined, was removed, or has other roles
