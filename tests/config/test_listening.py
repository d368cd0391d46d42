import pytest
from django.core.management import call_command

from config import listening


@pytest.mark.django_db
def test_resetowner_links_to_the_port_that_the_site_uses(settings, tmp_path, capsys):
    settings.HOME = tmp_path
    with listening.listen("127.0.0.1", 0) as listener:
        listening.remember_port(listener)
        call_command("resetowner")
        assert f"http://127.0.0.1:{listener.getsockname()[1]}/link/" in capsys.readouterr().out
