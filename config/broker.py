"""kombu's SQLAlchemy transport, fitted to a SQLite file that lasts for years."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu keeps every delivered message.
        self.session.query(self.message_cls).filter_by(visible=False).delete()
        super()._put(queue, payload, **kwargs)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1
