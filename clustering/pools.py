"""The players among whom similar ones are sought, and the stats that compare them."""

from dataclasses import dataclass

import numpy as np
from django.core.exceptions import ValidationError

from clustering import matching
from clustering.stat_sets import saved_set
from players.models import Group, Line
from players.tables import unpack

# Twelve 90s, in a season of 38 matches.
USUAL_SHARE = 12 / 38
COMMON = 0.98


@dataclass(frozen=True)
class Pool:
    """One row for each line of the season and group that has the playing time and every stat."""

    pks: np.ndarray
    positions: list[str]
    ages: np.ndarray
    values: np.ndarray
    own: int
    """The row of the player who is looked up."""
    stats: list[str]
    source: str
    """Where the stats came from, in words."""
    lacking: list[str]
    """Stats that were wanted, but which the player does not have."""
    floor: float
    unit: str
    under_floor: int
    incomplete: int

    @property
    def size(self) -> int:
        return len(self.pks)


def load_pool(line: Line, names: list[str], floor: float | None) -> Pool:
    group = line.group
    lines = Line.objects.filter(season_id=line.season_id, group=group).order_by("player_id")
    fields = lines.values_list("pk", "position", "age", "playing_time", "values")
    pks, positions, ages, times, packed = zip(*fields, strict=True)
    own, values = pks.index(line.pk), unpack(list(packed), len(group.stats))
    played, unit = playing_times(group, values, np.array(times, float))
    floor = float(np.fmin(usual_floor(played) if floor is None else floor, played[own]))
    enough = (np.nan_to_num(played) >= floor) | (np.arange(len(pks)) == own)
    rows = np.flatnonzero(enough)
    present = np.isfinite(values)[rows]
    has = dict(zip(group.stats, present[np.searchsorted(rows, own)], strict=True))
    wanted, source = choose_stats(line, names, present)
    stats = [stat for stat in wanted if has[stat]]
    if not stats:
        cause = f"no {', '.join(wanted)}" if names else "no stats to compare"
        raise ValidationError(f"{line.player} has {cause} in {line.season}.")
    columns = [group.stats.index(stat) for stat in stats]
    complete = present[:, columns].all(axis=1)
    rows = rows[complete]
    return Pool(
        pks=np.array(pks)[rows],
        positions=[positions[row] for row in rows],
        ages=np.array(ages, float)[rows],
        values=values.take(rows, axis=0).take(columns, axis=1),
        own=int(np.searchsorted(rows, own)),
        stats=stats,
        source=source,
        lacking=[stat for stat in wanted if not has[stat]],
        floor=floor,
        unit=unit,
        under_floor=int((~enough).sum()),
        incomplete=int((~complete).sum()),
    )


def playing_times(group: Group, values: np.ndarray, stored: np.ndarray) -> tuple[np.ndarray, str]:
    """In the units of the group's own stat, such as 90s, where this season has that stat."""
    if group.playing_time in group.stats and group.playing_time not in group.rates:
        column = values[:, group.stats.index(group.playing_time)]
        if np.isfinite(column[np.isfinite(stored)]).all():
            return np.where(np.isfinite(column), column, np.nan), group.playing_time
    return stored, "playing time"


def usual_floor(played: np.ndarray) -> float:
    """A share of the most that anyone played, to two figures, so that it suits any sport."""
    return float(f"{np.nanmax(played, initial=0) * USUAL_SHARE:.2g}")


def choose_stats(line: Line, names: list[str], present: np.ndarray) -> tuple[list[str], str]:
    if names:
        return matching.find_stats(names, line.group.stats), "as chosen"
    if saved := saved_set(line):
        return [stat for stat in saved.stats if stat in line.group.stats], f"saved for {saved}"
    return common_stats(line.group, present), "all that nearly every player has"


def common_stats(group: Group, present: np.ndarray) -> list[str]:
    return [
        stat
        for stat, share in zip(group.stats, present.mean(axis=0), strict=True)
        if share >= COMMON and stat != group.playing_time
    ]
