from datetime import timedelta
from unittest.mock import patch

from django.utils import timezone

from corpora import bulk
from studies.models import User


def test_a_value_that_rows_share_is_adapted_once(db):
    today = timezone.now()
    logins = [today, today, None, today, today - timedelta(days=1)]
    ids = [User.objects.create(username=f"user{n}").pk for n in range(len(logins))]
    field = User._meta.get_field("last_login")
    with patch.object(field, "get_db_prep_save", wraps=field.get_db_prep_save) as adapting:
        bulk.update(User, ["last_login"], zip(logins, ids, strict=True))
    assert adapting.call_count == 2
    assert list(User.objects.order_by("pk").values_list("last_login", flat=True)) == logins
