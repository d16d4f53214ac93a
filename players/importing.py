"""Importing stats, for the page, the command and the API alike."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.core.exceptions import ValidationError
from django.db import transaction

from players.files.limits import MAX_STAT_ROWS
from players.files.numbers import read_numbers
from players.files.table import Table, listing
from players.lookup import league_to_fill, seasons_to_fill
from players.models import Group, Season
from players.reports import Column, Questions, Report
from players.roster import Known, Roster
from players.signals import stats_imported
from players.stat_import import groups, lines
from players.stat_import.columns import Mapping, map_columns
from players.stat_import.corrections import DECIMAL_MARKS, Corrections
from players.stat_import.entrants import Gatherer, Row, as_rows
from players.stat_import.identity import identify
from players.stat_import.playing_time import find_playing_time, playing_time
from players.stat_import.rows import describe_rows, read_stats
from players.stat_import.trades import season_lines


@dataclass(frozen=True)
class StatFile:
    """A table as understood without the league."""

    table: Table
    mapping: Mapping
    rows: list[Row]
    stats: pd.DataFrame
    time: pd.Series


def import_stats(
    table: Table,
    league: str,
    season: str = "",
    group: str = "",
    *,
    credit: str = "",
    corrections: Corrections | None = None,
    dry_run: bool = False,
) -> Report:
    """All or nothing. A dry run reports the questions that would stop a real one.

    `table` comes from `read_path`, `read_table` or `read_frame` of `players.files.reading`.
    """
    corrections = corrections or Corrections()
    file = understand(table, season, corrections)
    with transaction.atomic():
        report = apply(file, Roster(league_to_fill(league, credit)), group, corrections, dry_run)
        transaction.set_rollback(dry_run)
    return report


def understand(table: Table, season: str, corrections: Corrections) -> StatFile:
    if len(table.cells) > MAX_STAT_ROWS:
        raise ValidationError(f"A file of stats may have up to {MAX_STAT_ROWS:,} rows.")
    numbers = read_numbers(table, DECIMAL_MARKS.get(corrections.decimal, ""))
    mapping = map_columns(table, numbers, corrections)
    stats = read_stats(table, numbers, mapping)
    time = playing_time(stats, mapping.playing_time, mapping.columns("rate"))
    described = describe_rows(table, mapping, season)
    suspects = described[described.duplicated(keep=False)]
    copies = pd.concat([suspects, stats.loc[suspects.index]], axis="columns", ignore_index=True)
    described = described.assign(time=time).drop(index=copies.index[copies.duplicated()])
    return StatFile(table, mapping, as_rows(described), stats, time)


def apply(
    file: StatFile, roster: Roster, group_name: str, corrections: Corrections, dry_run: bool
) -> Report:
    league, table = roster.league, file.table
    questions = Questions(corrections.choices)
    entrants = Gatherer(file.rows, roster, questions).gather()
    new = season_lines(entrants, file.stats, file.time, file.mapping)
    seasons = seasons_to_fill(league, {row.season: None for row in file.rows})
    if group_name:
        group = groups.group_to_fill(league, group_name)
    else:
        group = groups.choose_group(roster, entrants, new, list(seasons.values()), table.name)
    players = identify(entrants, seasons, group.pk, roster, questions)
    places = [
        (seasons[e.main.season], known.pk) for e, known in zip(entrants, players, strict=True)
    ]

    stored = lines.stored_lines(group, places)
    old = lines.stats_of(stored, group)
    renames = {table.column(column): stat for column, stat in corrections.renames.items()}
    names = groups.name_stats(group, new, old, file.mapping, renames)
    new = new.rename(columns=names)
    notes = notes_on(file, group, names) + notes_on_changes(old, new, players)
    measure = (group.playing_time, set(group.rates))
    extend(group, file, names, new, corrections, list(seasons.values()))
    years = [season.year for season, _ in places]
    changed = lines.fill_lines(stored, entrants, years, new, group)
    new_lines = sum(not line.pk for line in stored)

    report = Report(
        league=league.name,
        into=group.name,
        seasons=[season.name for season in league.seasons.all() if season in seasons.values()],
        counts={
            "rows": len(table.cells),
            "players": len(set(players)),
            "new_players": len(roster.added),
            "new_lines": new_lines,
            "changed_lines": len(changed) - new_lines,
            "unchanged_lines": len(stored) - len(changed),
            "merged_players": sum(len(entrant.rows) > 1 for entrant in entrants),
            "stats": len(names),
        },
        notes=notes + notes_on_time(group, [line.playing_time for line in stored]),
        questions=list(questions.asked.values()),
        columns=describe_columns(file, group, names),
        url=league.get_absolute_url(),
        playing_time=next((c for c, stat in names.items() if stat == group.playing_time), ""),
    )
    if not dry_run:
        report.refuse_open_questions()
        roster.save()
        group.save()
        for line, known in zip(stored, players, strict=True):
            line.player_id = known.pk
        lines.save_lines(changed)
        old_time, old_rates = measure
        is_same = old_time == group.playing_time and old_time not in old_rates ^ set(group.rates)
        if not is_same and group.lines.count() > len(stored):
            lines.remeasure(group)
        lines.choose_main_lines(seasons.values())
        stats_imported.send(Group, league=league)
    return report


def extend(
    group: Group,
    file: StatFile,
    names: dict[str, str],
    new: pd.DataFrame,
    corrections: Corrections,
    seasons: list[Season],
) -> None:
    """A stat stays a count or a rate, and playing time keeps its unit, unless the analyst says."""
    corrected = {file.table.column(column) for column in corrections.roles}
    rates = set(group.rates)
    for column, stat in names.items():
        if stat not in group.stats or column in corrected:
            rates = rates | {stat} if file.mapping.roles[column] == "rate" else rates - {stat}
    group.stats = list(dict.fromkeys([*group.stats, *names.values()]))
    group.rates = [stat for stat in group.stats if stat in rates]
    if corrections.playing_time or not group.playing_time:
        group.playing_time = names.get(file.mapping.playing_time, "")
    elif not group.lines.exclude(season__in=seasons).exists():
        better = find_playing_time(new.assign(**{group.playing_time: 1}))
        group.playing_time = better if new.get(better) is not None else group.playing_time


def notes_on(file: StatFile, group: Group, names: dict[str, str]) -> list[str]:
    notes = list(file.table.notes)
    if copies := len(file.table.cells) - len(file.rows):
        notes.append(f"Left out {copies:,} row(s) that repeat another exactly.")
    if ignored := file.mapping.columns("ignore"):
        notes.append(f"Not imported, as text, ids, ranks, years or empty: {listing(ignored, 30)}.")
    if renamed := [
        f"{c} as {stat}" for c, stat in names.items() if c.casefold() != stat.casefold()
    ]:
        notes.append(f"Kept under another name (--rename changes it): {listing(renamed)}.")
    if group.stats and (added := [stat for stat in names.values() if stat not in group.stats]):
        notes.append(f"New stats for {group}: {listing(added)}.")
    return notes


def notes_on_changes(old: pd.DataFrame, new: pd.DataFrame, players: list[Known]) -> list[str]:
    shared = [stat for stat in new if stat in old]
    before, after = old[shared].to_numpy(float), new[shared].to_numpy(float)
    rows, columns = np.nonzero(np.abs(before - after) > 1e-9)
    examples = [
        f"{players[i].name}'s {shared[j]} from {before[i, j]:g} to {after[i, j]:g}"
        for i, j in zip(rows[:3], columns[:3], strict=True)
    ]
    return [f"Replaces {len(rows):,} value(s), such as {'; '.join(examples)}."] if examples else []


def notes_on_time(group: Group, times: list[float | None]) -> list[str]:
    if not group.stats or any(times):
        return []
    lack = f"'{group.playing_time}'" if group.playing_time else "a measure of playing time"
    return [f"These lines lack {lack}, so small samples cannot be told from large ones."]


def describe_columns(file: StatFile, group: Group, names: dict[str, str]) -> list[Column]:
    kinds = {c: "rate" if stat in group.rates else "count" for c, stat in names.items()}
    return [
        Column(column, kinds.get(column, role), names.get(column, ""), file.table.example(column))
        for column, role in file.mapping.roles.items()
    ]
