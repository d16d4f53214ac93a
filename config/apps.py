from importlib import import_module

from django.apps import AppConfig


class Config(AppConfig):
    name = "config"
    verbose_name = "Install"

    def ready(self) -> None:
        import_module("config.celery")
