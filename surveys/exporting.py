"""A survey's answers, in the form that `import_answers` reads."""

from collections.abc import Iterator

from surveys.evidence import counted_experts, verdicts
from surveys.models import Survey

HEADER = ["expert", "winner", "loser", "season", "tie", "winner_name", "loser_name"]
HEADER += ["matchup", "side_picked", "answered_at"]


def answer_rows(survey: Survey, with_excluded: bool = False) -> Iterator[list[object]]:
    """The answers that a fit would use, unless those of excluded experts are wanted too."""
    experts = survey.experts.all() if with_excluded else counted_experts(survey)
    names = dict(experts.values_list("pk", "name"))
    players = {pk: rest for pk, *rest in survey.league.players.values_list("pk", "key", "name")}
    seasons = dict(survey.league.seasons.values_list("pk", "name"))
    fields = ["expert_id", "left_id", "right_id", "season_id", "verdict", "source", "answered_at"]
    rows = (
        verdicts(experts.filter(pk__in=names)).order_by("id").values_list(*fields).iterator(20_000)
    )
    for expert, left, right, season, verdict, source, moment in rows:
        winner, loser = (right, left) if verdict == "right" else (left, right)
        yield [
            names[expert],
            players[winner][0],
            players[loser][0],
            seasons[season],
            int(verdict == "tie"),
            players[winner][1],
            players[loser][1],
            source,
            "" if source == "imported" or verdict == "tie" else verdict,
            moment.isoformat(timespec="seconds") if moment else "",
        ]
