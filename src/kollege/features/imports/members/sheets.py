"""The ways in which a file can be read as a table: each sheet of a workbook, or its text cut at each separator."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

from kollege.core.errors import Invalid
from kollege.features.imports import zips

MAX_FILE_BYTES = 5 * zips.MIB
MAX_UNPACKED_BYTES = 50 * zips.MIB
MAX_COLUMNS = 200

# Each row with its line number.
Sheet = Iterator[tuple[int, list[str]]]


def sheets_in(path: Path) -> Iterator[Sheet]:
    try:
        with path.open("rb") as stream:
            content = zips.read_at_most(stream, MAX_FILE_BYTES, path.name)
    except OSError as error:
        raise zips.unreadable(path.name, error) from None
    if content.startswith(b"PK\3\4"):
        return map(iter, _workbook(path.name, content))
    text = _text(content)
    return (_rows(text, separator) for separator in ",;\t|")


def _text(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # What spreadsheets write. Among all encodings, a few names are too little to tell which it is.
    text = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if text is None or "\0" in str(text):
        raise Invalid(
            "file",
            "is neither CSV nor XLSX. Save it as CSV UTF-8, or as an Excel workbook.",
            de="ist weder CSV noch XLSX. Speichere die Datei als CSV UTF-8 oder als Excel-Arbeitsmappe.",
        )
    return str(text)


def _rows(text: str, separator: str) -> Sheet:
    # The empty line at the end comes back as an empty row, unless an open quote has swallowed all the rest.
    reader = csv.reader(io.StringIO(text + "\n\n", newline=""), delimiter=separator, skipinitialspace=True)
    line, unclosed = 1, 0
    try:
        for cells in reader:
            yield line, cells
            line, unclosed = reader.line_num + 1, line if cells else 0
    except csv.Error as error:
        raise zips.unreadable(f"line {line}", error) from None
    if unclosed:
        raise Invalid(
            "file",
            f"a quote in line {unclosed} is never closed.",
            de=f"Ein Anführungszeichen in Zeile {unclosed} wird nie geschlossen.",
        )


def _workbook(name: str, content: bytes) -> list[list[tuple[int, list[str]]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(entry.file_size for entry in zips.checked_entries(archive, len(content)))
    except zips.DAMAGE as error:
        raise zips.unreadable(name, error) from None
    zips.require_at_most(unpacked, MAX_UNPACKED_BYTES, name)
    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which do not matter here.
            for sheet in openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # Some programs state them wrongly.
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                filled = [(line, [_cell(value) for value in row[:MAX_COLUMNS]]) for line, row in rows if row]
                sheets.append(filled if sheet.sheet_state == "visible" else [])
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise zips.unreadable(name, error) from None
    return sheets


def _cell(value: object) -> str:
    return "" if value is None else str(value)
