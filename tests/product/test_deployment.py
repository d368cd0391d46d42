"""The team's set-up and the API example, run as the docs give them."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
import requests
from axes.models import AccessAttempt
from django.conf import settings

from benchmarks.installation import wait_for
from tests import servers
from tests.factories import PASSWORD
from tests.predictions.factories import tiny_model
from workflows import starter

DOCS = settings.PACKAGE.parent / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


@pytest.fixture
def proxy(tmp_path):
    """Caddy with the documented file, on loopback and with a certificate of its own."""
    outer, inner = servers.free_port(), servers.free_port()
    options = f"""{{
        admin off
        local_certs
        skip_install_trust
        auto_https disable_redirects
        default_bind 127.0.0.1
        storage file_system {tmp_path}/caddy
        persist_config off
    }}
    """
    (site,) = blocks("deployment.md", "caddyfile")
    site = site.replace("lacuna.example.org", f"localhost:{outer}").replace(":8000", f":{inner}")
    (tmp_path / "Caddyfile").write_text(options + site)
    caddy = subprocess.Popen([servers.program("caddy"), "run"], cwd=tmp_path)
    yield f"https://localhost:{outer}", inner, tmp_path / "caddy/pki/authorities/local/root.crt"
    caddy.kill()
    caddy.wait()


def submit(browser, url, **fields):
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get(url).text)[1]
    return browser.post(url, fields | {"csrfmiddlewaretoken": token}, headers={"Referer": url})


def browser_at(address):
    browser = requests.Session()
    browser.get_adapter("https://").init_poolmanager(1, 1, source_address=(address, 0))
    return browser


def addresses_of_wrong_passwords():
    return list(AccessAttempt.objects.values_list("ip_address", flat=True))


def test_the_documented_deployment_runs_the_documented_script(
    redis, installation, proxy, tmp_path, monkeypatch
):
    site, (url, port, certificate) = installation, proxy
    empty_database = servers.postgres().new_database()
    site.environment |= {"DATABASE_URL": empty_database, "BROKER_URL": redis.url, "LACUNA_URL": url}
    _, preparation, services = (
        [shlex.split(line.replace("8000", str(port)))[1:] for line in block.splitlines()]
        for block in blocks("deployment.md", "sh")
    )
    _, checked, printed = (site.command(*arguments) for arguments in preparation)
    assert "no issues" in checked.stdout, checked.stderr
    for arguments in services:
        site.start(*arguments)
    wait_for(certificate.exists)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    wait_for(lambda: requests.get(f"{url}/healthz").ok)
    plain = requests.get(f"http://127.0.0.1:{port}/sign-in/", allow_redirects=False)
    assert plain.headers["Location"].startswith("https://")

    browser, link = requests.Session(), printed.stdout.split()[-1]
    home = submit(browser, link, username="owner", password1=PASSWORD, password2=PASSWORD)
    assert "Strict-Transport-Security" in home.headers
    assert all(cookie.secure for cookie in browser.cookies)
    stranger = browser_at("127.0.0.2")
    stranger.headers["X-Forwarded-For"] = "192.0.2.1"
    submit(stranger, f"{url}/sign-in/", username="owner", password="wrong")
    assert site.call(addresses_of_wrong_passwords) == ["127.0.0.2"]

    model = str(tiny_model(tmp_path / "model"))
    submit(browser, f"{url}/site/", action="add", kind="model", name=model)
    page = submit(browser, f"{url}/account/", action="token", name="Example").text
    token = re.search(r'id="secret".*? value="([^"]+)', page)[1]

    shutil.copy(starter.PAIRS, tmp_path)
    (example,) = blocks("api.md", "python")
    for name, value in {"SITE": url, "TOKEN": token, "MODEL": model}.items():
        monkeypatch.setenv(name, value)
    check = "\nassert len(report) == 36 and report.score.between(0, report.masked).all()"
    subprocess.run([sys.executable, "-c", example + check], cwd=tmp_path, check=True, timeout=300)
    assert not any(secret in site.log.read_text() for secret in (token, PASSWORD, link))
