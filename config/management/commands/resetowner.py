from typing import Any

from django.core.management import BaseCommand

from config import listening
from studies import accounts
from studies.models import User


class Command(BaseCommand):
    help = "Prints a one-time link that creates the site's owner, or sets their new password."

    def handle(self, **options: Any) -> None:
        address = listening.site_address()
        if owner := User.objects.filter(is_owner=True).first():
            path = accounts.reset_password(owner, issued_by=None)[1]
            self.stdout.write(f"Set a new password for {owner} at {address}{path}")
        else:
            self.stdout.write(f"Create the site's owner at {address}{accounts.owner_link()}")
