"""For modules without Django that hold a message which a screen translates."""


def gettext_noop(message: str) -> str:
    """Marks it for the catalogue. Whatever shows it calls `gettext` on it."""
    return message
