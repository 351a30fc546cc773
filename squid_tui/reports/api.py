"""The tables, the report and comparisons, for Python."""

import os
from typing import Any

import pandas as pd

from engine.store.store import Store
from squid_tui.exports.export import Export
from squid_tui.exports.tables import find_table
from squid_tui.exports.where import Where, typed_filters
from squid_tui.exports.writers import flag_as_number
from squid_tui.reports.analysis import analyse, prepare
from squid_tui.reports.compare import comparison
from squid_tui.reports.options import Options
from squid_tui.sessions.config import store_path

StrPath = str | os.PathLike[str]


def load_table(name: str, db: StrPath | None = None, *, where: Where = None) -> "pd.DataFrame":
    """A table of the store, with the rows and columns of `squid-tui export`."""
    table = find_table(name).name
    with Store(store_path(db), write=False) as store:
        export = Export(store, table, where)
        rows = [[flag_as_number(row[column]) for column in export.columns] for row in export.rows()]
    return pd.DataFrame(rows, columns=export.columns)


def report(
    *tables: "StrPath | pd.DataFrame",
    db: StrPath | None = None,
    adjust_for: str = "score",
    ri: str = "own",
    all_sessions: bool = False,
    where: Where = None,
    use_retries: bool = False,
) -> list[dict[str, Any]]:
    """What `squid-tui report --json` prints, for the tables given (CSV files or frames), else for the store."""
    options = Options(adjust_for, ri, all_sessions, typed_filters(where), use_retries)
    return analyse(prepare(tables, store_path(db), options), options).as_data()


def compare(
    outcome: str,
    *tables: "StrPath | pd.DataFrame",
    by: str,
    where: Where = None,
    db: StrPath | None = None,
    use_retries: bool = False,
) -> dict[str, Any]:
    """What `squid-tui compare --json` prints, for the tables given (CSV files or frames), else for the store."""
    found = comparison.compare(outcome, by, tables, store_path(db), typed_filters(where), use_retries=use_retries)
    return found.as_data()
