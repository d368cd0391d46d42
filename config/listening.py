"""The port that the site listens on, and the address that leads to it."""

import os
import socket
from contextlib import suppress

from django.conf import settings

from studies.errors import Refusal

DEFAULT_PORT = 8000


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), backlog=1024)
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else error
        raise Refusal(
            f"Cannot listen on {host}:{port} ({cause}). Choose another port with --port."
        ) from error


def remember_port(listener: socket.socket) -> None:
    (settings.HOME / "port").write_text(str(listener.getsockname()[1]))


def site_address() -> str:
    """The public address, or else the one at which the site last listened."""
    port = str(DEFAULT_PORT)
    with suppress(FileNotFoundError):
        port = (settings.HOME / "port").read_text() or port
    return settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
