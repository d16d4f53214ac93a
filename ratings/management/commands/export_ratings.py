from argparse import ArgumentParser, ArgumentTypeError
from operator import attrgetter
from typing import Any

from django.core.management import BaseCommand

from players.features import StatMap
from players.lookup import find_league, find_season
from players.spreadsheets import to_csv
from ratings.applying import apply_to_season, finished_fit
from ratings.columns import FIELDS, HEADER
from ratings.models import Fit, Ranking


def mapping(text: str) -> tuple[str, str]:
    ours, equals, theirs = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"write it as FORMULA_NAME=LEAGUE_NAME, not '{text}'")
    return ours.strip(), theirs.strip()


class Command(BaseCommand):
    help = "Print a run's ratings as CSV, or rate another season or league with its formula."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--run", type=int, required=True)
        parser.add_argument("--season", help="by default the latest with answers")
        parser.add_argument("--league", help="by default the survey's")
        for kind in ("stat", "group"):
            parser.add_argument(
                f"--map-{kind}",
                type=mapping,
                action="append",
                default=[],
                metavar="A=B",
                help=f"the formula's {kind} A is called B in this league",
            )

    def handle(self, **options: Any) -> None:
        fit = finished_fit(options["run"])
        stat_map = StatMap(dict(options["map_stat"]), dict(options["map_group"]))
        ranking, ratings = self.rate(fit, options["league"], options["season"], stat_map)
        if missing := ", ".join(ranking.missing_stats):
            self.stderr.write(f"Missing in {ranking.season}, so average for all: {missing}.", str)
        rows = [(*row, ranking.is_simulated) for row in map(attrgetter(*FIELDS), ratings)]
        self.stdout.write(to_csv([*HEADER, "simulated"], rows), ending="")

    def rate(
        self, fit: Fit, league: str | None, season_name: str | None, stat_map: StatMap
    ) -> tuple[Ranking, Any]:
        if league or season_name:
            season = find_season(find_league(league) if league else fit.survey.league, season_name)
        else:
            season = fit.main_ranking().season
        stored = fit.rankings.filter(season=season, is_trained=True).first()
        if stored and stat_map == StatMap():
            return stored, stored.ratings.order_by("rank", "id")
        draft = apply_to_season(fit, season, stat_map)
        return draft.ranking, draft.ratings
