from celery import Celery
from django.conf import settings

app = Celery("lacuna")
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
if settings.BROKER_URL.startswith("sqlite"):
    app.conf.update(
        broker_url=f"sqla+{settings.BROKER_URL}", broker_transport="config.broker:Transport"
    )
app.set_default()
