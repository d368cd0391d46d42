import sqlite3

from django.conf import settings

from config.celery import app


def test_the_embedded_broker_does_not_keep_delivered_messages():
    with app.connection_for_write() as broker, broker.SimpleQueue("probe", no_ack=True) as queue:
        for number in range(5):
            queue.put(number)
            assert queue.get(block=False).payload == number
    stored = sqlite3.connect(settings.HOME / "broker.sqlite3")
    assert stored.execute("SELECT count(*) FROM kombu_message WHERE NOT visible").fetchall() == [
        (1,)
    ]
