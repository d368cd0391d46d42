"""The web server, arranged so that nobody's requests can hold up another person's saves.

gunicorn starts and watches the processes. In each, waitress's event loop receives a whole request
before a thread takes it, and sends the answer afterwards, so a stalled client holds no thread.
Each kind of request then has a lane: threads that no other kind can fill.
A quiet site keeps one fresh process, and gets the others back as soon as requests overlap.
"""

import copy
import math
import os
import signal
import socket
import time
from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve
from gunicorn.arbiter import Arbiter
from gunicorn.workers.base import Worker
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import TcpWSGIServer
from waitress.task import ThreadedTaskDispatcher

from config import request_sizes
from reports import builds

# Longer than Caddy's two minutes, or it would send requests down connections that are closing.
SILENT_CONNECTION_SECONDS = 180
SECONDS_BETWEEN_CALLS_FOR_HELP = 1


class Lane(StrEnum):
    GRADING = "grading"
    PARTICIPANTS = "participants"
    REPORTS = "reports"
    UPLOADS = "uploads"
    OTHER = "other"


THREADS = {
    Lane.GRADING: 6,
    # Few, since each one writes: more would only crowd annotators out of the database.
    Lane.PARTICIPANTS: 2,
    Lane.REPORTS: builds.MOST_WAITING_REQUESTS + 2,
    Lane.UPLOADS: 2,
    Lane.OTHER: 4,
}
# What the grading screens call. An admin's slow work must never take these threads.
GRADING_VIEWS = {
    "annotation:api_next",
    "annotation:api_cards",
    "annotation:api_card",
    "annotation:api_cases",
    "annotation:api_case",
}
# These write a file of any size in the request.
GROUP_DOWNLOAD_VIEWS = {"cloze:download", "cloze:api_download"}
# Confirming an import of grades reads its whole file again.
FILE_READING_VIEWS = {*request_sizes.FILE_LIMITS, "annotation:import", "annotation:api_import"}


def view_name_of(path: str) -> str:
    try:
        return resolve(path).view_name
    except Resolver404:
        return ""


def lane_of(method: str, view_name: str) -> Lane:
    if view_name in GRADING_VIEWS:
        return Lane.GRADING
    if view_name == "cloze:take_part":
        return Lane.PARTICIPANTS
    if view_name.startswith("reports:") or view_name in GROUP_DOWNLOAD_VIEWS:
        return Lane.REPORTS
    if view_name in FILE_READING_VIEWS and method != "GET":
        return Lane.UPLOADS
    return Lane.OTHER


class Request(HTTPRequestParser):
    """Chooses its lane, and stores no more of its body than its address takes."""

    lane = Lane.OTHER
    adj: Adjustments
    content_length: int
    expect_continue: bool

    def __init__(self, adjustments: Adjustments, connection: "Connection") -> None:
        super().__init__(copy.copy(adjustments))
        self.connection = connection

    def received(self, data: bytes) -> int:
        if skipped := min(len(data), self.connection.bytes_to_skip):
            self.connection.bytes_to_skip -= skipped
            return skipped
        return int(super().received(data))

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        view_name = view_name_of(self.path)
        self.lane = lane_of(self.command, view_name)
        largest = request_sizes.largest_body(view_name)
        # This stops a chunked body, whose length is not declared.
        self.adj.max_request_body_size = largest + 1
        if self.content_length > largest:
            self._leave_body_unread()

    def _leave_body_unread(self) -> None:
        """Django refuses the request at once by its header, and names the limit."""
        # Closing the connection instead would keep a client that is still sending from the answer.
        self.connection.bytes_to_skip = self.content_length
        self.content_length = 0
        self.body_rcv = None
        if self.expect_continue:
            # This client waits for leave to send the body, so none will come.
            self.expect_continue = False
            self.headers["CONNECTION"] = "close"


class Connection(HTTPChannel):
    bytes_to_skip = 0

    def parser_class(self, adjustments: Adjustments) -> Request:
        return Request(adjustments, self)


class Lanes:
    """Stands in for waitress's single pool of threads."""

    def __init__(self) -> None:
        self.pools = {lane: ThreadedTaskDispatcher() for lane in Lane}
        for lane, pool in self.pools.items():
            pool.set_thread_count(THREADS[lane])

    def add_task(self, connection: Connection) -> None:
        next_request = connection.requests[0]
        self.pools[next_request.lane].add_task(connection)

    def shutdown(self) -> None:
        for pool in self.pools.values():
            pool.shutdown()


class Server(TcpWSGIServer):
    channel_class = Connection

    def __init__(self, site: Any, listener: socket.socket) -> None:
        self.site = site
        super().__init__(
            self.respond,
            _sock=listener,
            sockinfo=(listener.family, listener.type, listener.proto, listener.getsockname()),
            bind_socket=False,
            dispatcher=Lanes(),
            channel_timeout=SILENT_CONNECTION_SECONDS,
            connection_limit=900,
            recv_bytes=256 * 1024,
            # The settings say which of a proxy's headers are believed.
            clear_untrusted_proxy_headers=False,
            log_socket_errors=False,
        )

    def respond(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        body = self.site(environ, start_response)
        # Django and waitress each leave this to the other.
        if environ["REQUEST_METHOD"] == "HEAD":
            body.close()
            return []
        return body

    def is_crowded(self) -> bool:
        """A browser's open connections do not count once they have all fallen silent."""
        last_uses = [connection.last_activity for connection in self.active_channels.values()]
        return len(last_uses) > 1 and max(last_uses) > time.time() - SECONDS_BETWEEN_CALLS_FOR_HELP

    def attend_to_sockets(self) -> None:
        wasyncore.loop(timeout=0.25, use_poll=True, map=self._map, count=1)

    def stop(self) -> None:
        """Lets the requests that have begun finish."""
        self.task_dispatcher.shutdown()
        wasyncore.close_all(self._map)


class WebProcess(Worker):
    called_at = -math.inf

    def run(self) -> None:
        (listener,) = self.sockets
        server = Server(self.wsgi, listener.sock)
        self.needed_at = time.monotonic()
        while self.alive and os.getppid() == self.ppid:
            self.notify()
            server.attend_to_sockets()
            if server.is_crowded():
                self._call_for_help()
            is_unneeded = time.monotonic() > self.needed_at + settings.IDLE_SECONDS
            if is_unneeded and not server.active_channels:
                # Ending is the only way to give back the memory that its requests took.
                break
        server.stop()

    def _call_for_help(self) -> None:
        self.needed_at = time.monotonic()
        if self.needed_at > self.called_at + SECONDS_BETWEEN_CALLS_FOR_HELP:
            self.called_at = self.needed_at
            os.kill(self.ppid, signal.SIGTTIN)


class Master(Arbiter):
    """Replaces the web processes that end only when it has none left, or one calls for help."""

    def handle_ttin(self) -> None:
        self.num_workers = self.cfg.workers
        self.manage_workers()

    @staticmethod
    def do_without(master: "Master", _ended: WebProcess) -> None:
        master.num_workers = max(1, len(master.WORKERS))
