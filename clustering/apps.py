from importlib import import_module

from django.apps import AppConfig


class ClusteringConfig(AppConfig):
    name = "clustering"

    def ready(self) -> None:
        import_module("clustering.receivers")
