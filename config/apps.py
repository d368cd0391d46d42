from importlib import import_module

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        import_module("config.celery")
        autodiscover_modules("tasks")
        autodiscover_modules("receivers")
