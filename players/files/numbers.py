"""Numbers as people and spreadsheets write them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.core.exceptions import ValidationError

from players.files.table import Table

MISSING = [
    *("", "-", "--", "---", "–", "—", "−", ".", "?", "na", "n/a", "n.a.", "nan", "null", "none"),
    *("<na>", "\\n", "#n/a", "#div/0!", "#value!", "#num!", "#name?", "#ref!"),
    *("inf", "-inf", "infinity", "∞"),
]
DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
# Some sites round 18:59.7 up to 18:60.
CLOCK = r"([-+]?)(?:([0-9]{1,9}):)?([0-9]{1,9}):(60|[0-5][0-9](?:\.[0-9]+)?)"
EITHER_WAY = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
LARGEST = 1e30


@dataclass(frozen=True)
class Numbers:
    """`values` is NaN where a cell is missing or `unreadable`."""

    values: pd.DataFrame
    unreadable: pd.DataFrame

    def is_numeric(self, column: str) -> bool:
        return self.values[column].count() >= self.unreadable[column].sum()


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def read_numbers(table: Table, decimal: str = "") -> Numbers:
    """Each different text is read once, since a table of stats repeats most of its cells."""
    cells = table.cells
    codes, texts = pd.concat([cells[column] for column in cells], ignore_index=True).factorize()
    codes = codes.reshape(cells.shape[::-1]).T
    written = pd.Series(texts)
    bare = without_ornament(written)
    bare = with_decimal_point(bare, decimal or find_decimal_mark(bare, table))
    numbers = bare.where(bare.str.fullmatch(DECIMAL)).astype("float64[pyarrow]").astype(float)
    numbers = numbers.fillna(minutes(bare[bare.str.fullmatch(CLOCK)]))
    numbers = numbers.where(numbers.abs() < LARGEST)
    unreadable = numbers.isna() & ~is_missing(written) & ~is_missing(bare)
    values = numbers.to_numpy()[codes]
    undo_spreadsheet_clocks(values, codes, bare)
    return Numbers(
        pd.DataFrame(values, cells.index, cells.columns),
        pd.DataFrame(unreadable.to_numpy()[codes], cells.index, cells.columns),
    )


def without_ornament(texts: pd.Series) -> pd.Series:
    """No percent or currency sign, and no spaces or apostrophes between thousands."""
    texts = texts.str.replace("^'|^[$€£] ?|[ \u202f]?[%$€£]$", "", regex=True)
    texts = texts.str.replace("^[−–]", "-", regex=True).str.replace(r"^-[$€£]", "-", regex=True)
    texts = texts.str.replace(r"^\(([0-9.,]+)\)$", r"-\1", regex=True)
    return texts.str.replace("[ '’\u202f\u2009]([0-9]{3})\\b", r"\1", regex=True)


def find_decimal_mark(texts: pd.Series, table: Table) -> str:
    """The cells that can be read only one way decide for those such as 1,234."""
    open_ended = texts.str.fullmatch(EITHER_WAY)
    telling = texts[~open_ended]
    points = telling.str.fullmatch(r"[-+]?[0-9,]*\.[0-9]+|[0-9]{1,3}(?:,[0-9]{3}){2,}").sum()
    commas = telling.str.fullmatch(r"[-+]?[0-9.]*,[0-9]+|[0-9]{1,3}(?:\.[0-9]{3}){2,}").sum()
    if not points and not commas and table.separator == ";" and open_ended.any():
        text = texts[open_ended].iloc[0]
        row, column = table.cells.stack().str.contains(text, regex=False).idxmax()
        raise ValidationError(
            f"Row {row}, column '{column}': '{text}' could be thousands or a fraction. "
            "Say whether the decimal mark is a point or a comma (--decimal)."
        )
    return "," if commas > points else "."


def with_decimal_point(texts: pd.Series, mark: str) -> pd.Series:
    if mark == ",":
        texts = texts.str.replace(".", "\0").str.replace(",", ".").str.replace("\0", ",")
    grouped = texts.str.fullmatch(r"[-+]?[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:[.:][0-9]*)?")
    return texts.mask(grouped, texts.str.replace(",", ""))


def minutes(clocks: pd.Series) -> pd.Series:
    parts = clocks.str.extract(CLOCK)
    hours, whole, seconds = (parts[i].replace("", None).astype(float).fillna(0) for i in (1, 2, 3))
    return (60 * hours + whole + seconds / 60) * np.where(parts[0] == "-", -1, 1)


def undo_spreadsheet_clocks(values: np.ndarray, codes: np.ndarray, texts: pd.Series) -> None:
    """A spreadsheet takes 24:18 for hours and saves 24:18:00, all the way down a column."""
    long = texts.str.fullmatch(r"[0-9]+:[0-9]+:[0-9]+").to_numpy()
    if long.any():
        has_seconds = (long & ~texts.str.endswith(":00").to_numpy())[codes].any(axis=0)
        values[long[codes] & ~has_seconds] /= 60
