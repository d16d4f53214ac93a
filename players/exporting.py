"""A season's stats as one table, which imports again as it is."""

import pandas as pd

from players.models import Group, Season
from players.tables import load_stats

DESCRIPTION = ["player_id", "name", "season", "group", "team", "position", "age"]


def season_table(season: Season, group: Group | None) -> tuple[list[str], list[list[object]]]:
    """The header and the rows. A player has a row in each of their groups."""
    groups = [group] if group else list(season.league.groups.all())
    tables = [(each, load_stats(season, each)) for each in groups]
    if not tables:
        return DESCRIPTION, []
    players = pd.concat(
        table.players.assign(season=season.name, group=each.name)[DESCRIPTION]
        for each, table in tables
    )
    stats = pd.concat(table.stats for _, table in tables)
    rows = zip(players.to_numpy().tolist(), stats.to_numpy().tolist(), strict=True)
    return [*DESCRIPTION, *stats.columns], [described + values for described, values in rows]
