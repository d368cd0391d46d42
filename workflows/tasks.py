from workflows.archives.transfers import read_import, write_export
from workflows.erasure import tidy_up
from workflows.starter.downloads import download_and_run

__all__ = ["download_and_run", "read_import", "tidy_up", "write_export"]
