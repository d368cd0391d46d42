import signal
from argparse import SUPPRESS, ArgumentParser
from importlib import import_module
from typing import Any

from django.core.management import BaseCommand
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from config import api_reference, listening, startup
from config.celery import app
from config.web_server import Master
from reports import builds
from studies.child_processes import end_with_parent


class Server(BaseApplication):
    def __init__(self, **settings: Any) -> None:
        self.settings = settings
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.settings.items():
            self.cfg.set(name, value)

    def run(self) -> None:
        Master(self).run()

    def load(self) -> Any:
        from config.wsgi import application

        # Before the fork, so that no first visitor waits for these.
        get_resolver().reverse_dict  # noqa: B018
        app.connection_for_write().get_transport_cls()
        import_module("numpy")
        api_reference.reference()
        builds.code_digest()
        connections.close_all()
        return application


class Command(BaseCommand):
    help = "Runs the web server alone."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=listening.DEFAULT_PORT)
        parser.add_argument("--processes", type=int, default=2)
        parser.add_argument("--fd", type=int, help=SUPPRESS)
        parser.add_argument("--attached", action="store_true", help=SUPPRESS)

    def handle(self, *, host: str, port: int, fd: int | None, **options: Any) -> None:
        if options["attached"]:
            end_with_parent(signal.SIGTERM)
        else:
            startup.check_ready()
        if not fd:
            listener = listening.listen(host, port)
            listening.remember_port(listener)
            fd = listener.detach()
        Server(
            bind=f"fd://{fd}",
            workers=options["processes"],
            worker_class="config.web_server.WebProcess",
            child_exit=Master.do_without,
            preload_app=True,
            timeout=120,
            graceful_timeout=3,
            loglevel="warning",
            control_socket_disable=True,
        ).run()
