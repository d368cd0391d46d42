from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils import timezone


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))


class User(AbstractBaseUser):
    username = models.CharField(
        max_length=80,
        unique=True,
        validators=[UnicodeUsernameValidator()],
        help_text="Letters, digits and @ . + - _",
    )
    is_owner = models.BooleanField(default=False)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_owner"], condition=models.Q(is_owner=True), name="one_site_owner"
            )
        ]

    @classmethod
    def normalize_username(cls, username: str) -> str:
        # Phones capitalise the first letter of a field.
        return super().normalize_username(username).lower()


class Link(models.Model):
    """A link that works once. Only its token's hash is kept."""

    class Kind(models.TextChoices):
        OWNER = "owner"
        INVITATION = "invitation"
        RESET = "reset"

    kind = models.CharField(max_length=10, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    study = models.ForeignKey("Study", models.CASCADE, null=True, related_name="links")
    # An invitation may be to take up the work of a member who came with an archive.
    member = models.ForeignKey("Membership", models.CASCADE, null=True, related_name="+")
    roles = models.JSONField(default=list)
    note = models.CharField(max_length=80, blank=True)
    account = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    issued_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    issued_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=80)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
