"""Errors meant for people. Plain Python, so that the science can raise them too."""

import errno
import sqlite3

from studies.marking import gettext_noop


class Refusal(Exception):
    """Something cannot be done, and the message says why and what to do.

    Pages, the API, commands and jobs all show the message as it is. A job is not tried again.
    """

    status = 400


class Conflict(Refusal):
    """The request was fine, but what it acts on has changed."""

    status = 409


class DiskFull(Refusal):
    status = 507


def explain(error: BaseException) -> Refusal | None:
    """The error as people should see it, or None if it is a fault of ours."""
    if isinstance(error, Refusal):
        return error
    cause = error.__cause__ or error
    if (
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == "53100"
    ):
        return DiskFull(
            gettext_noop("The disk is full, so this was not saved. Free space and retry.")
        )
    return None
