"""Writing tables for spreadsheets, in which users' text must never become a formula."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

import xlsxwriter
from django.http import HttpResponse
from django.utils.http import content_disposition_header

Rows = Iterable[Sequence[object]]
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def plain(cell: object) -> object:
    if isinstance(cell, float):
        return None if not math.isfinite(cell) else int(cell) if cell.is_integer() else cell
    return cell


def guarded(cell: object) -> object:
    """Text that could be a formula gets an apostrophe. A heading such as '+/-' cannot be one."""
    if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and cell.strip("+-/ "):
        return "'" + cell
    return plain(cell)


def to_csv(header: Sequence[str], rows: Rows) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(guarded, header))
    writer.writerows(map(guarded, row) for row in rows)
    return text.getvalue()


def to_xlsx(header: Sequence[str], rows: Rows) -> bytes:
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, header, workbook.add_format({"bold": True}))
        for index, row in enumerate(rows, start=1):
            sheet.write_row(index, 0, [plain(cell) for cell in row])
        sheet.freeze_panes(1, 0)
        sheet.autofit()
    return buffer.getvalue()


def download(name: str, extension: str, header: Sequence[str], rows: Rows) -> HttpResponse:
    # Without the byte order mark, Excel reads accents as another encoding.
    body = (
        to_xlsx(header, rows) if extension == "xlsx" else to_csv(header, rows).encode("utf-8-sig")
    )
    disposition = content_disposition_header(True, f"{name}.{extension}")
    return HttpResponse(
        body, content_type=CONTENT_TYPES[extension], headers={"Content-Disposition": disposition}
    )
