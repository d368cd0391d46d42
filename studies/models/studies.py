import secrets
from datetime import datetime, timedelta

from django.db import connection, models
from django.utils import timezone

from studies import languages
from studies.models.accounts import User


class Role(models.TextChoices):
    ADMIN = "admin"
    ANNOTATOR = "annotator"
    RESEARCHER = "researcher"


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


class Study(models.Model):
    RESTORABLE_FOR = timedelta(days=30)

    name = models.CharField(max_length=120)
    language = models.CharField(max_length=languages.LONGEST_CODE, default=languages.ITALIAN)
    # Empty in a study with no tagger.
    pipeline = models.CharField("spaCy pipeline", max_length=300)
    seed = models.PositiveIntegerField(default=new_seed)
    is_starter = models.BooleanField(default=False)
    data_version = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    deleted_at = models.DateTimeField(null=True)

    @property
    def profile(self) -> languages.Profile:
        return languages.profile(self.language)

    @property
    def erased_at(self) -> datetime | None:
        return self.deleted_at + self.RESTORABLE_FOR if self.deleted_at else None

    @staticmethod
    def touch(study_id: int) -> None:
        """Marks the study's data as changed, which outdates its reports.

        It also locks the study until the transaction ends, so a transaction that starts with it
        has no concurrent writer in that study, on either database.
        """
        # Every save of a grade comes here, and the ORM takes longer to write this than to run it.
        sql = f"UPDATE {Study._meta.db_table} SET data_version = data_version + 1 WHERE id = %s"
        with connection.cursor() as cursor:
            cursor.execute(sql, [study_id])


class MembershipQuerySet(models.QuerySet["Membership"]):
    def active(self) -> "MembershipQuerySet":
        return self.filter(removed_at=None, user__isnull=False, study__deleted_at=None)


class Membership(models.Model):
    """A person within one study. Their work points here, so it outlives their access.

    A member who came with an archive has no account.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="memberships")
    name = models.CharField(max_length=80)
    number = models.PositiveIntegerField()
    is_admin = models.BooleanField(default=False)
    is_annotator = models.BooleanField(default=False)
    is_researcher = models.BooleanField(default=False)
    # Stays set when roles are taken away: what was seen cannot be unseen.
    has_seen_results = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    removed_at = models.DateTimeField(null=True)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["study", "user"], name="one_membership"),
            models.UniqueConstraint(fields=["study", "number"], name="one_member_a_number"),
        ]

    @property
    def only_grades(self) -> bool:
        return self.roles == [Role.ANNOTATOR]

    @property
    def roles(self) -> list[str]:
        return [role for role in Role.values if getattr(self, f"is_{role}")]

    @property
    def pseudonym(self) -> str:
        return f"A{self.number}"
