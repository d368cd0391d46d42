"""Chromium under Playwright, installed first if the machine has none."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from playwright.sync_api import Browser, sync_playwright

from benchmarks.notices import TERMINAL, announce

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]
UNUSED_FEATURES = [
    # Chromium's own toolbar, which is web pages too, and takes half a second for each window.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    "WebUIReloadButton",
    # Playwright disables these, but Chromium heeds only the last list that it is given.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
]


def executable(playwrights_own: str) -> str | None:
    """The system's Chromium, or None for Playwright's own."""
    for name in ("chromium", "google-chrome"):
        if path := shutil.which(name):
            return path
    if Path(playwrights_own).exists():
        return None
    if shutil.which("apt-get") and os.geteuid() == 0:
        announce(
            "No Chromium was found. Installing the system package “chromium”, and those that it "
            "needs, with apt-get. “apt-get autoremove chromium” removes them."
        )
        _run_in_view("apt-get", "update", "-q")
        _run_in_view("apt-get", "install", "-q", "-y", "chromium")
        return shutil.which("chromium")
    announce(f"No Chromium was found. Downloading Playwright's own, as {playwrights_own}.")
    _run_in_view(sys.executable, "-m", "playwright", "install", "chromium")
    return None


def _run_in_view(*command: str) -> None:
    subprocess.run(command, check=True, stdout=TERMINAL, stderr=TERMINAL)


@contextmanager
def chromium() -> Iterator[Browser]:
    switches = [*QUIET, f"--disable-features={','.join(UNUSED_FEATURES)}"]
    with sync_playwright() as playwright:
        # Two test processes must not both install it.
        with FileLock(Path(tempfile.gettempdir(), f"lacuna-chromium-{os.getuid()}.lock")):
            path = executable(playwright.chromium.executable_path)
        yield playwright.chromium.launch(executable_path=path, args=switches)
