"""A league's players in memory, with all that tells one from another."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from players.models import Alias, League, Line, Player
from players.names import fold, name_key


class Sighting(NamedTuple):
    """What one line says of a player."""

    season: int
    year: int | None
    group: int
    team: str
    position: str
    age: int | None
    time: float | None


@dataclass(eq=False)
class Known:
    pk: int
    key: str
    is_key_made_up: bool
    name: str
    born: int | None
    sightings: list[Sighting] = field(default_factory=list)
    has_second_id: bool = False

    def nearest(self, year: int | None) -> list[Sighting]:
        return sorted(self.sightings, key=lambda seen: abs((seen.year or 0) - (year or 0)))

    def plays_in(self, season: int) -> bool:
        return any(seen.season == season for seen in self.sightings)

    def label(self, year: int | None) -> str:
        facts = [f"born {self.born}"] if self.born else []
        for seen in self.nearest(year)[:1]:
            when = f"in {seen.year}" if seen.year not in (year, None) else ""
            facts = [fact for fact in (seen.team, seen.position, *facts, when) if fact]
        return f"{self.name} ({', '.join(facts)})" if facts else self.name


class Roster:
    """Changes stay in memory until `save`. A new player's `pk` is 0 until then."""

    def __init__(self, league: League) -> None:
        self.league = league
        fields = ("pk", "key", "is_key_made_up", "name", "birth_year")
        by_pk = {row[0]: Known(*row) for row in league.players.order_by("pk").values_list(*fields)}
        self.by_key = {known.key: known for known in by_pk.values()}
        self.by_name: defaultdict[str, list[Known]] = defaultdict(list)
        for known in by_pk.values():
            self.by_name[name_key(known.name)].append(known)
        lines = Line.objects.filter(season__league=league).values_list(
            "player", "season", "season__year", "group", "team", "position", "age", "playing_time"
        )
        for line in lines:
            by_pk[line[0]].sightings.append(Sighting(*line[1:]))
        self.aliases: dict[tuple[str, str], Known] = {}
        self.new_aliases: dict[tuple[str, str], Known] = {}
        for kind, text, player in league.aliases.values_list("kind", "text", "player"):
            self.index_alias(kind, text, by_pk[player])
        self.file_ids: set[str] = set()
        self.added: list[Known] = []
        self.changed: set[Known] = set()

    def with_id(self, text: str) -> Known | None:
        return self.by_key.get(text) or self.aliases.get((Alias.Kind.ID, text))

    def named(self, key: str) -> list[Known]:
        return self.by_name.get(key, [])

    def add(self, name: str, key: str = "", born: int | None = None) -> Known:
        known = Known(0, key or self.free_key(name), not key, name, born)
        self.by_key[known.key] = known
        self.by_name[name_key(name)].append(known)
        self.added.append(known)
        return known

    def free_key(self, name: str) -> str:
        stem = key = fold(name).replace(" ", "-")[:90] or "player"
        number = 1
        while self.with_id(key) or key in self.file_ids:
            number += 1
            key = f"{stem}-{number}"
        return key

    def give_id(self, known: Known, text: str) -> None:
        """A file's id replaces one that was made up, which stays valid as an alias."""
        if not known.is_key_made_up:
            self.remember(Alias.Kind.ID, text, known)
        else:
            if text != known.key:
                self.remember(Alias.Kind.ID, known.key, known)
                self.by_key[text] = self.by_key.pop(known.key)
            known.key, known.is_key_made_up = text, False
            self.changed.add(known)

    def rename(self, known: Known, name: str) -> None:
        if name_key(name) != name_key(known.name):
            self.remember(Alias.Kind.NAME, known.name, known)
            self.by_name[name_key(name)].append(known)
        known.name = name
        self.changed.add(known)

    def remember(self, kind: str, text: str, known: Known) -> None:
        if self.aliases.get((kind, text)) is not known:
            self.new_aliases[kind, text] = known
            self.index_alias(kind, text, known)

    def index_alias(self, kind: str, text: str, known: Known) -> None:
        self.aliases[kind, text] = known
        if kind == Alias.Kind.NAME and known not in self.by_name[name_key(text)]:
            self.by_name[name_key(text)].append(known)
        if kind == Alias.Kind.ID and not text.startswith(fold(known.name).replace(" ", "-")):
            known.has_second_id = True

    def save(self) -> None:
        Player.objects.bulk_create(
            [self.as_player(known) for known in self.changed if known.pk],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["key", "is_key_made_up", "name", "folded_name", "birth_year"],
        )
        made = Player.objects.bulk_create(map(self.as_player, self.added), batch_size=2000)
        for known, player in zip(self.added, made, strict=True):
            known.pk = player.pk
        Alias.objects.bulk_create(
            [
                Alias(league=self.league, kind=kind, text=text, player_id=known.pk)
                for (kind, text), known in self.new_aliases.items()
            ],
            update_conflicts=True,
            unique_fields=["league", "kind", "text"],
            update_fields=["player"],
        )

    def as_player(self, known: Known) -> Player:
        return Player(
            pk=known.pk or None,
            league_id=self.league.pk,
            key=known.key,
            is_key_made_up=known.is_key_made_up,
            name=known.name,
            folded_name=fold(known.name)[:200],
            birth_year=known.born,
        )
