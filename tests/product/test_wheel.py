import subprocess
import sys

import requests
from django.conf import settings


def test_the_wheel_serves_the_site_outside_the_checkout(installation, tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path / "installed", settings.PACKAGE.parent], check=True)
    installation.program = [tmp_path / "installed/bin/lacuna"]
    # Offline, so that the starter study's runs fetch no model.
    installation.environment.update(PYTHONPATH=str(tmp_path / "installed"), HF_HUB_OFFLINE="1")
    installation.serve(starter=True)
    assert "Welcome to Lacuna" in requests.get(installation.owner_link).text
    in_italian = requests.get(installation.owner_link, headers={"Accept-Language": "it"})
    assert "Ti diamo il benvenuto in Lacuna" in in_italian.text
    assert requests.get(f"{installation.url}/static/annotation/grade.js").ok
    code = "from studies.models import Job; print(*Job.objects.values_list('arguments'))"
    asked_for = installation.command("shell", "--no-imports", "-c", code).stdout
    assert "umberto" in asked_for and "xlm-roberta" in asked_for
    assert (tmp_path / "installed/reports/analysis/published_tables.csv").exists()
    assert not (tmp_path / "installed/benchmarks").exists()
    assert "not installed with Lacuna" in installation.command("bench", "causal").stderr

    # Its second process must find the installed packages, not the user's of the same name.
    (tmp_path / "config.py").write_text("raise RuntimeError")
    code = "import lacuna; lacuna.surprisal(['Il gatto dorme.'], 'any', by='region')"
    script = subprocess.run(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env=installation.environment,
        capture_output=True,
    )
    assert b"LacunaError: The file has no regions" in script.stderr
    assert (tmp_path / "installed/lacuna/py.typed").exists()
