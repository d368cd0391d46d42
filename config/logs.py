import logging
import re

SECRETS = re.compile(r"(?<=/link/)[\w-]+|(?<=://)[^/\s@]*:[^/\s@]+(?=@)")


class SecretlessFormatter(logging.Formatter):
    """Blanks the tokens of one-time links and the credentials in URLs."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRETS.sub("***", super().format(record))
