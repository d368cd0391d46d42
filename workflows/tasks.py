from workflows.archives.transfers import read_import, write_export
from workflows.erasure import tidy_up

__all__ = ["read_import", "tidy_up", "write_export"]
