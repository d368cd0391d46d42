"""Reads the environment's settings, and says how to mend a wrong one."""

import os
import secrets
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import platformdirs
from filelock import FileLock

from studies.errors import Refusal


def tune_torch() -> None:
    """Call it before torch is imported."""
    # torch's idle threads would spin for milliseconds, and starve the other workers of their cores.
    os.environ.setdefault("GOMP_SPINCOUNT", "20000")
    # oneDNN and torch would each keep the kernels of 1,024 matrix shapes, some 400 MB.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "32")


def home() -> Path:
    folder = Path(os.environ.get("LACUNA_HOME") or platformdirs.user_data_dir("lacuna"))
    try:
        folder.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            f"Cannot make {folder}: {error.strerror}. Set LACUNA_HOME to a folder you can write to."
        ) from error
    return folder.expanduser().resolve()


def downloads(folder: Path) -> Path:
    return Path(os.environ.get("LACUNA_DOWNLOADS") or folder / "downloads").expanduser().resolve()


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        with FileLock(folder / "secret-key.lock"):
            if not (path.exists() and path.read_text()):
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(64))
            return path.read_text()
    except OSError as error:
        raise Refusal(
            f"Cannot use {path}: {error.strerror}. LACUNA_HOME needs write access and free space."
        ) from error


def database(folder: Path) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL", "")
    settings: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(folder / "lacuna.sqlite3"),
    }
    if url:
        advice = "DATABASE_URL must look like postgres://user:password@host:5432/name."
        if not url.startswith(("postgres://", "postgresql://", "sqlite://")):
            raise Refusal(advice)
        try:
            settings = dict(dj_database_url.parse(url))
        except ValueError:
            raise Refusal(f"{advice} Percent-encode any symbol in the password.") from None
    if settings["ENGINE"].endswith("sqlite3"):
        settings["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            # FULL: an acknowledged judgement survives a power cut.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    return settings | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def broker_url() -> str:
    url = os.environ.get("BROKER_URL", "")
    if url and not url.startswith(("redis://", "rediss://")):
        raise Refusal("BROKER_URL must look like redis://host:6379/0.")
    # The embedded broker finds its own file: see broker.py.
    return url or "sqla+sqlite://"


def public_url() -> SplitResult | None:
    """The address at which an HTTPS proxy serves the site, if there is one."""
    if not (text := os.environ.get("LACUNA_URL", "")):
        return None
    url = urlsplit(text)
    if url.scheme != "https" or not url.hostname or url.path.strip("/"):
        raise Refusal("LACUNA_URL must look like https://lacuna.example.org, with no path.")
    return url


def proxy_addresses() -> list[str]:
    addresses = os.environ.get("LACUNA_PROXY") or "127.0.0.1"
    try:
        return [str(ip_address(address.strip())) for address in addresses.split(",")]
    except ValueError:
        raise Refusal("LACUNA_PROXY must be IP addresses, with commas between them.") from None


def lease_seconds() -> int:
    return _seconds("LACUNA_LEASE_SECONDS", default=60)


def idle_seconds() -> int:
    """By default as long as can be, for the memory to be free five minutes after the last job."""
    return _seconds("LACUNA_IDLE_SECONDS", default=270)


def _seconds(name: str, default: int) -> int:
    text = os.environ.get(name, str(default))
    if not text.isdecimal() or int(text) < 2:
        raise Refusal(f"{name} must be a whole number, 2 or more.")
    return int(text)
