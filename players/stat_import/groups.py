"""The group that a file belongs to, and the stat that each column fills."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
from django.core.exceptions import ValidationError

from players.files.vocabulary import columns_called, words
from players.models import Group, League, Season
from players.names import fold, name_key
from players.roster import Known, Roster
from players.stat_import.columns import Mapping
from players.stat_import.entrants import Entrant
from players.stat_import.playing_time import GAMES, MINUTES

# Specialists also turn up in the tables of all players, so shared names do not place them.
SPECIALISTS = {
    "goalies": words("gaa saves svs sv% svpct save% savepct goalsagainstaverage ga90 psxg"),
    "pitchers": words("era ip ipouts whip"),
}
OTHERS = {"skaters": words("toi toigp atoi pim"), "batters": words("ab pa")}
MAX_STATS = 2_000


def speciality(stats: list[str], kinds: dict[str, tuple[str, ...]] = SPECIALISTS) -> str:
    return next((name for name, marks in kinds.items() if columns_called(marks, stats)), "")


def group_to_fill(league: League, name: str) -> Group:
    if not fold(name) or len(name) > 60:
        raise ValidationError(
            "A group needs a name of up to 60 characters, with a letter or digit."
        )
    same = [group for group in league.groups.all() if fold(group.name) == fold(name)]
    return same[0] if same else league.groups.create(name=name.strip())


def choose_group(
    roster: Roster, entrants: list[Entrant], stats: pd.DataFrame, seasons: list[Season], file: str
) -> Group:
    """The group that has most of the file's players or columns; failing that, a new one."""
    groups = list(roster.league.groups.all())
    filled = list(stats.columns[stats.notna().mean() > 0.5])
    kind = speciality(filled, SPECIALISTS | OTHERS)
    telling = {c.casefold() for c in stats if c not in columns_called(MINUTES + GAMES, [c])}
    played_in = [
        {seen.group for known in namesakes(entrant, roster) for seen in known.sightings}
        for entrant in entrants
    ]

    def fit(group: Group) -> float:
        shared = telling & {stat.casefold() for stat in group.stats}
        columns = len(shared) / len(telling) if telling else 0
        players = sum(group.pk in found for found in played_in) / len(entrants)
        ours, theirs = speciality(filled), speciality(group.stats)
        if ours and group.stats and ours != theirs:
            return 0
        if (ours and ours == theirs) or (not telling and len(groups) == 1):
            return 1 + players + columns
        enough = players >= 0.5 or columns > (0.9 if theirs else 0.5)
        if enough:
            return players + columns
        # Another era, from another site: neither players nor headings need agree.
        same_kind = kind and kind == speciality(group.stats, SPECIALISTS | OTHERS)
        return 0.1 if same_kind and not group.lines.filter(season__in=seasons).exists() else 0

    fits = [fit(group) for group in groups]
    if any(fits):
        return groups[fits.index(max(fits))]
    names = [kind or "players", Path(file).stem[:60]]
    names += [f"players {len(groups) + number}" for number in range(1, len(groups) + 2)]
    taken = {"", *(fold(group.name) for group in groups)}
    return roster.league.groups.create(name=next(n for n in names if fold(n) not in taken))


def namesakes(entrant: Entrant, roster: Roster) -> list[Known]:
    known = roster.with_id(entrant.main.id)
    return [known] if known else roster.named(name_key(entrant.main.name))


def layout(columns: list[str]) -> str:
    return hashlib.sha256("\n".join(sorted(columns)).casefold().encode()).hexdigest()[:16]


def name_stats(
    group: Group,
    lines: pd.DataFrame,
    stored: pd.DataFrame,
    mapping: Mapping,
    renames: dict[str, str],
) -> dict[str, str]:
    """A column fills the stat of its own name, unless that would overwrite another stat.

    `stored` is what the group now has for the same players and seasons, row by row.
    """
    key = layout(list(mapping.roles))
    remembered = group.renames.get(key, {}) | renames
    spelled = {stat.casefold(): stat for stat in group.stats if stat not in mapping.roles}
    names = {
        column: column if column in group.stats else spelled.pop(column.casefold(), column)
        for column in lines
    }
    names |= other_kind(group, names, mapping, len(lines))
    names |= {column: stat for column, stat in remembered.items() if column in names}
    for column in other_meaning(lines, stored, names) - set(renames):
        taken = {*group.stats, *names.values()}
        free = (f"{column} ({n})" for n in range(2, len(taken) + 3))
        names[column] = remembered[column] = next(name for name in free if name not in taken)
    if remembered:
        group.renames[key] = remembered
    check_names(group, names)
    return names


def other_kind(group: Group, names: dict[str, str], mapping: Mapping, rows: int) -> dict[str, str]:
    """Per-game and total tables have the same headings."""
    shared = [column for column, stat in names.items() if stat in group.stats]
    rates = mapping.columns("rate")
    flipped = [column for column in shared if (column in rates) != (names[column] in group.rates)]
    evident = rows >= 20 or mapping.playing_time in flipped
    if not evident or len(flipped) < max(3, len(shared) / 2):
        return {}
    return {column: f"{column} ({'rate' if column in rates else 'total'})" for column in flipped}


def other_meaning(lines: pd.DataFrame, stored: pd.DataFrame, names: dict[str, str]) -> set[str]:
    """In a join, the columns that share a stat's name and disagree with it for most players."""
    held, brought = set(stored.columns[stored.notna().any()]), set(names.values())
    if brought <= held or held <= brought:
        return set()
    clashes = set()
    for column, stat in names.items():
        if stat in held:
            new, old = lines[column].to_numpy(), stored[stat].to_numpy()
            both = ~np.isnan(new + old) & ((new != 0) | (old != 0))
            # Sites round differently: a whole number stands for anything within a half of it.
            slack = 0.5 if (new[both] % 1 == 0).all() or (old[both] % 1 == 0).all() else 0
            differs = ~np.isclose(new[both], old[both], rtol=0.03, atol=slack)
            if differs.sum() > both.sum() / 2:
                clashes.add(column)
    return clashes


def check_names(group: Group, names: dict[str, str]) -> None:
    stats = list(names.values())
    for column, stat in names.items():
        if stats.count(stat) > 1:
            raise ValidationError(f"Column '{column}' and another would both be the stat '{stat}'.")
        if not stat.strip() or len(stat) > 200:
            raise ValidationError(f"The stat of column '{column}' needs 1 to 200 characters.")
    if len({*group.stats, *stats}) > MAX_STATS:
        raise ValidationError(f"A group may have up to {MAX_STATS:,} stats.")
