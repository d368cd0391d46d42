"""The real server in this process, before a site that echoes, or waits until it is let go."""

import http.client
import socket
import threading
from contextlib import ExitStack, closing

import pytest
import requests

from benchmarks.crowding import Lead
from config import web_server
from config.request_sizes import ALLOWANCE

SAVE = "/api/studies/1/grading/cards/1/"


@pytest.fixture
def address():
    is_over = threading.Event()

    def site(environ, start_response):
        if environ["QUERY_STRING"] == "wait":
            is_over.wait()
        # As Django does, it reads no more than the declared length.
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH", 0))) or b"empty"
        start_response("200 OK", [("Content-Length", str(len(body)))])
        return (part for part in [body])

    def run():
        while not is_over.is_set():
            server.attend_to_sockets()
        server.stop()

    listener = socket.create_server(("127.0.0.1", 0))
    server = web_server.Server(site, listener)
    (thread := threading.Thread(target=run)).start()
    yield f"127.0.0.1:{listener.getsockname()[1]}"
    is_over.set()
    thread.join()


def connect(address):
    return closing(http.client.HTTPConnection(address, timeout=10))


def test_saves_pass_stalled_uploads_and_slow_requests_of_every_other_kind(address):
    slow = [("GET", "/api/studies/1/report/"), ("POST", "/api/studies/1/uploads/"), ("GET", "/")]
    with ExitStack() as crowd:
        crowd.enter_context(Lead(f"http://{address}", 1, "session").stalling_uploads(40))
        # The stalled ones keep no other upload waiting either.
        assert requests.post(f"http://{address}/api/studies/2/uploads/", b"x", timeout=10).ok
        for method, path in slow * 20:
            crowd.enter_context(connect(address)).request(method, f"{path}?wait")
        assert requests.put(f"http://{address}{SAVE}", b"saved", timeout=10).text == "saved"


@pytest.mark.parametrize(
    ("method", "path", "lane"),
    [
        ("PUT", SAVE, "grading"),
        ("POST", "/api/studies/1/grading/next/", "grading"),
        ("PUT", "/api/studies/1/grading/cases/1/", "grading"),
        ("POST", "/api/studies/1/grading/grade-imports/", "uploads"),
        ("PUT", "/api/studies/1/grading/grade-imports/1/", "uploads"),
        ("POST", "/studies/1/team/grade-imports/1/", "uploads"),
        ("PATCH", "/api/studies/1/grading/plan/", "other"),
        ("GET", "/studies/1/groups/1/download/", "reports"),
        ("GET", "/api/studies/1/groups/1/download/", "reports"),
    ],
)
def test_an_admins_slow_work_takes_no_grading_thread(method, path, lane):
    assert web_server.lane_of(method, web_server.view_name_of(path)) == lane


def test_a_chunked_body_is_read_up_to_its_limit(address):
    answer = requests.put(f"http://{address}{SAVE}", iter([b'{"a"', b": 1}"]))
    assert answer.json() == {"a": 1}
    with connect(address) as connection:
        start_of_chunk = b"%x\r\n" % (2 * ALLOWANCE)
        too_much = start_of_chunk.ljust(ALLOWANCE + 1)
        connection.request("PUT", SAVE, too_much, {"Transfer-Encoding": "chunked"})
        assert connection.getresponse().status == 413


def test_an_oversized_body_is_answered_unread_and_the_connection_goes_on(address):
    with connect(address) as connection:
        connection.request("PUT", SAVE, headers={"Content-Length": str(10**12)})
        assert connection.getresponse().read() == b"empty"
    with connect(address) as connection:
        for sent, answer in [(b"x" * 3 * ALLOWANCE, b"empty"), (b"next", b"next")]:
            connection.request("PUT", SAVE, sent)
            assert connection.getresponse().read() == answer


def test_head_has_no_body(address):
    host, port = address.split(":")
    with socket.create_connection((host, port), timeout=10) as client:
        client.sendall(b"HEAD / HTTP/1.0\r\n\r\n")
        assert client.makefile("rb").read().endswith(b"\r\n\r\n")


def test_an_idle_connection_outlasts_the_proxys_two_minutes():
    server = web_server.Server(None, socket.create_server(("127.0.0.1", 0)))
    with socket.create_connection(server.socket.getsockname()):
        server.attend_to_sockets()
        (connection,) = server.active_channels.values()
        server.maintenance(connection.last_activity + 125)
        assert not connection.will_close
        server.maintenance(connection.last_activity + 600)
        assert connection.will_close
    server.stop()
