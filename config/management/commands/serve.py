import socket
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from config.processes import WORKER, serve_web, supervise


class Command(BaseCommand):
    help = "Migrate the database, then run the web server and a worker."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="the web server alone")

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        check_port(host, port)
        call_command("migrate", verbosity=0)
        self.prepare(f"http://{host}:{port}")
        connections.close_all()
        supervise([partial(serve_web, host, port), *([] if no_worker else WORKER)])

    def prepare(self, address: str) -> None:
        self.stderr.write(f"Swarmscout is at {address}/ (Ctrl-C stops it)", style_func=str)


def check_port(host: str, port: int) -> None:
    """The web server shares a taken port without a word, so two installs would answer by turns."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. Try --port.") from None
