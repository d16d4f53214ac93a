"""What a worker does: runs when woken, and a tick every few seconds."""

import threading
import time
from typing import Any

from celery import shared_task
from celery.signals import worker_init
from django.conf import settings
from django.db import close_old_connections
from django.dispatch import Signal, receiver
from django.utils.module_loading import import_string

from runs import execution, recovery

TICK_SECONDS = 2
# Sent by every worker, from a thread that needs no broker. Receivers must be brief.
tick = Signal()


@shared_task
def execute(run_id: int) -> None:
    execution.execute(run_id)


@receiver(tick)
def sweep(sender: str, **kwargs: Any) -> None:
    recovery.record_worker(sender)
    recovery.sweep()


@worker_init.connect
def prepare(sender: Any, **kwargs: Any) -> None:
    queues = sender.app.amqp.queues.consume_from
    if "runs" in queues:
        for kind in settings.RUN_KINDS.values():
            import_string(kind["job"])  # Seconds of imports, which the first run need not wait for.
    if "quick" in queues:
        threading.Thread(target=tick_forever, args=[sender.hostname], daemon=True).start()


def tick_forever(worker: str) -> None:
    while True:
        close_old_connections()
        tick.send_robust(worker)
        time.sleep(TICK_SECONDS)
