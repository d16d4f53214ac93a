"""Rows that are about no player: averages, totals and notes."""

from dataclasses import replace

from players.files.table import Table

SUMMARY = (
    r"(?:(?:league|lg|team|squad|opponent|grand|overall|mlb) )?"
    r"(?:totals?|averages?|avg\.?|mean|median|sum)(?: per .*)?:?"
)
NOTE = (
    r"^[#*`]|^-{3}|: |©|https?:|(?:\S+ ){6}|\brows\b"
    r"|^(?:source|exported|generated|provided|end of)\b"
)


def without_footers(table: Table) -> Table:
    cells = table.cells
    filled = (cells != "").sum(axis="columns")
    labels = [cells[column].str.lower() for column in cells.columns[:3]]
    first_label = labels[0]
    for label in labels[1:]:
        unlabelled = first_label.str.fullmatch(r"[-0-9]*")
        first_label = first_label.mask(unlabelled, label)
    is_note = (filled == 1) & first_label.str.contains(NOTE) & (cells.shape[1] > 1)
    dropped = first_label.str.fullmatch(SUMMARY) | is_note
    if not dropped.any():
        return table
    rows = ", ".join(f"{row} ({text[:30]})" for row, text in first_label[dropped].head(5).items())
    note = f"Left out {dropped.sum()} summary or note row(s): {rows}."
    return replace(table, cells=cells[~dropped], notes=(*table.notes, note))
