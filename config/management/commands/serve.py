from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from config import listening, startup
from config.supervisor import Supervisor
from studies import accounts
from studies.models import Study, User
from workflows import starter


class Command(BaseCommand):
    help = "Migrates, then runs the web server and the workers until Ctrl-C. The default command."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=listening.DEFAULT_PORT)
        parser.add_argument(
            "--no-starter", action="store_true", help="Leave out the starter study."
        )

    def handle(self, *, port: int, no_starter: bool, **options: Any) -> None:
        if_running = (
            f"Lacuna is already running on {settings.HOME}. Use that one, stop it, or set "
            "LACUNA_HOME to another folder."
        )
        with startup.lock_home(if_running), listening.listen("127.0.0.1", port) as listener:
            startup.check_database()
            startup.check_broker()
            startup.migrate()
            if not (no_starter or User.objects.exists() or Study.objects.exists()):
                starter.create()
            listening.remember_port(listener)
            address = listening.site_address()
            print(
                f"Lacuna is at {address}/ (data in {settings.HOME}). Ctrl-C stops it.", flush=True
            )
            if not User.objects.exists():
                print(f"Create the site's owner at {address}{accounts.owner_link()}", flush=True)
            Supervisor(listener).run()
