"""Sent inside the transaction that makes the change."""

from django.dispatch import Signal

hour_passed = Signal()  # for housekeeping, from any process and outside any transaction
members_changed = Signal()  # member: joined, was removed, or has other roles
member_replaced = Signal()  # member: their account is about to go on as another member
