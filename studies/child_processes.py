"""Python processes of our own that never outlive the one that started them."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

# The folder that holds Lacuna's packages.
ROOT = Path(__file__).resolve().parents[1]


def start(module: str, arguments: list[str], **options: Any) -> subprocess.Popen[bytes]:
    """The module must call `end_with_parent`. Closing the child's `stdin` then ends it too."""
    return subprocess.Popen(
        # -P keeps a user's own `config` or `reports` folder from shadowing ours.
        [sys.executable, "-P", "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdin=subprocess.PIPE,
        **options,
    )


def end_with_parent(ending: signal.Signals) -> None:
    """The parent holds our standard input open, so this works even if it is killed outright."""

    def watch() -> None:
        os.read(0, 1)
        os.kill(os.getpid(), ending)

    threading.Thread(target=watch, daemon=True).start()
