"""Reads a CSV file, as `export` wrote it or as a spreadsheet saved it again."""

import csv
import re
from collections.abc import Iterator, Mapping
from operator import itemgetter
from pathlib import Path
from typing import TextIO

from engine.errors import UsageError, quoted
from squid_tui.reports.tables.cells import FILLED, PARAM, SETTING, ungrouped
from squid_tui.reports.tables.schema import Schema, column_name, is_header, recognise
from squid_tui.reports.tables.sources import SourceTable, typed

MAX_ROWS = 5_000_000
MAX_LINE_CHARS = 50_000_000
MAX_TITLE_LINES = 20

_WITH_COMMA = re.compile(r"\s*[+-]?\d*,\d+([eE][+-]?\d+)?\s*")
_MAYBE_THOUSANDS = re.compile(r"\s*[+-]?[1-9]\d{0,2}[,.]\d{3}\s*")
_WITH_POINT = re.compile(r"\s*[+-]?\d*\.\d+([eE][+-]?\d+)?\s*")


def from_csv(path: Path, schemas: Mapping[str, Schema]) -> SourceTable:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            return _read(str(path), file, schemas)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        remedy = "Name a store with --db." if path.suffix == ".db" else 'Save it as "CSV UTF-8".'
        raise UsageError(f"{path} is not UTF-8 text. {remedy}") from None


def _lines(source: str, file: TextIO) -> Iterator[str]:
    while line := file.readline(MAX_LINE_CHARS):
        if len(line) == MAX_LINE_CHARS:
            raise UsageError(f"{source} has a line of over {MAX_LINE_CHARS:,} characters, so it is no table.")
        yield line


def _header(source: str, lines: Iterator[str], schemas: Mapping[str, Schema]) -> tuple[int, str, list[str]]:
    """Its row, its separator and its names. A title may stand above it."""
    for number, line in zip(range(1, MAX_TITLE_LINES + 2), lines, strict=False):
        for separator in ",;\t|":
            names = [column_name(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
            if is_header(names, schemas):
                return number, separator, names
    raise UsageError(
        f"{source} has no row of column names, such as session, player and seed, at its top. "
        "Give a CSV file that `squid-tui export` wrote."
    )


def _read(source: str, file: TextIO, schemas: Mapping[str, Schema]) -> SourceTable:
    lines = _lines(source, file)
    number, separator, names = _header(source, lines, schemas)
    schema = recognise(source, names, schemas)
    wanted = [name for name in names if schema.kind(name)]
    pick = itemgetter(*map(names.index, wanted))
    long = [place for place, name in enumerate(names) if schema.kind(name) is FILLED]
    width = max(place for place, name in enumerate(names) if name) + 1
    # Most cells repeat the one above, and share its memory.
    shared: dict[str, str] = {}
    rows: list[tuple[str, ...]] = []
    numbers = []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            if not any(map(str.strip, row)):
                continue
            if len(row) < width or any(map(str.strip, row[len(names) :])):
                raise UsageError(
                    f"{source}, row {number} has {len(row)} cells under {width} column names. "
                    "Mend or remove the row, or export the table again."
                )
            if len(rows) == MAX_ROWS:
                raise UsageError(f"{source} has over {MAX_ROWS:,} rows. Split it by player.")
            for place in long:
                row[place] = row[place].strip()[:1]
            picked = pick(row)
            rows.append(tuple(map(shared.setdefault, picked, picked)))
            numbers.append(number)
    except csv.Error as error:
        raise UsageError(f"{source}, row {number + 1} is not valid CSV: {error}. Check its quotation marks.") from None
    columns = dict(zip(wanted, zip(*rows, strict=True) if rows else [()] * len(wanted), strict=True))
    return typed(source, schema, columns | _with_points(source, schema, columns), numbers)


def _with_points(source: str, schema: Schema, columns: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """The columns that have decimal commas, respelt. Where a mark may as well group thousands, nothing is guessed."""
    numeric = [name for name in columns if (kind := schema.kind(name)) and (kind.is_number or kind in (SETTING, PARAM))]
    cells = [(name, cell) for name in numeric for cell in dict.fromkeys(columns[name])]
    commas = [each for each in cells if _WITH_COMMA.fullmatch(ungrouped(each[1]))]
    if not commas:
        return {}
    points = [each for each in cells if _WITH_POINT.fullmatch(ungrouped(each[1]))]
    if points or all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        name, cell = next((each for each in commas + points if _MAYBE_THOUSANDS.fullmatch(each[1])), commas[0])
        raise UsageError(
            f"{source} has {quoted(cell)} in `{name}`, where the mark may be a decimal one or group thousands. "
            "Save numbers with one decimal mark throughout, and no thousands separator."
        )
    respelt = {cell: cell.replace(",", ".") for _, cell in commas}
    return {name: tuple(respelt.get(cell, cell) for cell in columns[name]) for name in dict(commas)}
