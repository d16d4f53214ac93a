"""A player beside the nearest few: the radar, and all that similar_part.html needs."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import Truncator

from clustering.similar import SHOWN_BESIDE, Similar, Wanted, find_similar
from players.models import Line

LABEL_LENGTH = 14


def similar_context(line: Line) -> dict[str, Any]:
    """For clustering/similar_part.html, which shows nothing for a player without stats.

    It reads the group's whole season, so a page with a tight budget should fetch it lazily.
    """
    try:
        similar = find_similar(line, Wanted(limit=5))
    except ValidationError:
        return {"similar": None}
    return {"similar": similar, "radar": radar(similar)}


def names_beside(similar: Similar) -> list[str]:
    lines = [similar.line, *(match.line for match in similar.matches[:SHOWN_BESIDE])]
    return [line.player.name for line in lines]


def radar(similar: Similar) -> dict[str, Any] | None:
    spokes = [each for each in similar.comparisons if each.on_radar]
    if len(spokes) < 3:
        return None
    angles = [360 * index / len(spokes) for index in range(len(spokes))]
    loop = [*spokes, spokes[0]]
    data = [
        {
            "type": "scatterpolar",
            "mode": "lines+markers",
            "name": name,
            "meta": [name],
            "theta": [*angles, 0],
            "r": [spoke.percentiles[index] for spoke in loop],
            "text": [spoke.stat for spoke in loop],
            "customdata": [spoke.values[index] for spoke in loop],
            "hoveron": "points",
            "hovertemplate": "<b>%{meta[0]}</b><br>%{text}: %{customdata:,.4~r}"
            "<br>Percentile %{r:.0f}<extra></extra>",
            "fill": "none" if index else "toself",
            "opacity": 0.9,
            "marker": {"size": 5},
            "line": {"width": 1.5, "dash": ["solid", "dash", "dot"][index - 1]} if index else {},
        }
        for index, name in enumerate(names_beside(similar))
    ]
    labels = [Truncator(spoke.stat).chars(LABEL_LENGTH) for spoke in spokes]
    around = {"tickvals": angles, "ticktext": labels, "direction": "clockwise", "rotation": 90}
    outward = {"range": [0, 100], "tickvals": [25, 50, 75], "showticklabels": False}
    layout = {
        "polar": {"angularaxis": around, "radialaxis": outward | {"showline": False, "ticks": ""}},
        "margin": {"l": 80, "r": 80, "t": 30, "b": 30},
        "legend": {"x": 0.5, "xanchor": "center", "y": -0.1, "yanchor": "top"},
        "font": {"size": 11},
    }
    return {"data": data, "layout": layout}
