"""Sending Celery messages without depending on their arrival."""

import logging

from celery import current_app

logger = logging.getLogger(__name__)


def send(task: str, *args: object) -> bool:
    """Whether the broker took it. The work is recorded in the database, so a sweep can resend."""
    try:
        with current_app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            current_app.send_task(task, args, connection=connection)
    except Exception as error:  # Each transport has errors of its own.
        logger.warning("The broker did not take %s: %s", task, error)
        return False
    return True
