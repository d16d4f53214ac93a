from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from players.exporting import season_table
from players.lookup import find_group, find_league, find_season
from players.spreadsheets import to_csv


class Command(BaseCommand):
    help = "Print a season's stats as CSV."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--league", required=True)
        parser.add_argument("--season", help="by default, the latest")
        parser.add_argument("--group", help="by default, all")

    def handle(self, *args: Any, **options: Any) -> None:
        league = find_league(options["league"])
        group = find_group(league, options["group"]) if options["group"] else None
        header, rows = season_table(find_season(league, options["season"]), group)
        self.stdout.write(to_csv(header, rows), ending="")
