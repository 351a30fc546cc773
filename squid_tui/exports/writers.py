"""Writes rows as CSV, which is safe in a spreadsheet, or as JSON Lines, which is exact."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TextIO

from engine.text import visible
from squid_tui.exports.stored import Row


def looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@"))


def flag_as_number(value: Any) -> Any:
    return int(value) if isinstance(value, bool) else value


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return flag_as_number(value)
    text = visible(value)
    return f"'{text}" if looks_like_formula(text) else text


def csv_row_writer(columns: Sequence[str], output: TextIO) -> Callable[[Row], object]:
    """Writes the header at once."""
    writer = csv.writer(output)
    writer.writerow(columns)
    return lambda row: writer.writerow([_cell(row[column]) for column in columns])


def write_csv(columns: Sequence[str], rows: Iterable[Row], output: TextIO) -> None:
    write = csv_row_writer(columns, output)
    for row in rows:
        write(row)


def write_jsonl(columns: Sequence[str], rows: Iterable[Row], output: TextIO) -> None:
    for row in rows:
        output.write(json.dumps({column: flag_as_number(row[column]) for column in columns}) + "\n")
