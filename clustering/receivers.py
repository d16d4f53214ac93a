"""A league gets a new stamp whenever its lines change, in the same transaction."""

from uuid import uuid4

from django.db.models.signals import post_save
from django.dispatch import receiver

from clustering.models import Stamp
from players.models import League, Line
from players.signals import stats_imported


@receiver(stats_imported)
def restamp(league: League, **kwargs: object) -> None:
    Stamp.objects.update_or_create(league=league, defaults={"value": uuid4()})


@receiver(post_save, sender=Line)
def restamp_for_line(instance: Line, raw: bool, **kwargs: object) -> None:
    if not raw:
        restamp(instance.season.league)
