from typing import Any

from django.core.management import BaseCommand

from config.processes import WORKER, supervise


class Command(BaseCommand):
    help = "Run a worker alone. Start more, on any host, to compute more runs at once."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        supervise(WORKER)
