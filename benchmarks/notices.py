"""Tells the person at the terminal what is about to be installed on their machine.

pytest captures standard error, and shows it only when a test fails. `tests/environment.py` imports
this before that begins, in each of pytest's processes, so this copy still leads to the terminal.
"""

import os

STANDARD_ERROR = 2
TERMINAL = os.dup(STANDARD_ERROR)


def announce(message: str) -> None:
    # On a line of its own, since pytest may be in the middle of a line of dots.
    os.write(TERMINAL, f"\n{message}\n".encode())
