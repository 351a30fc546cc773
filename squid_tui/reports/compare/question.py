"""What `compare` is asked: which column of which table, by which factor, in which sessions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args, get_type_hints

from engine.errors import UsageError, listing, quoted, unknown
from engine.settings import declared
from squid_tui.exports.common import Hashes, Identity, Origin
from squid_tui.exports.tables import ExportTable, all_tables
from squid_tui.exports.where import Filter, near, parse_filter, parse_filters
from squid_tui.plugins import GAMES
from squid_tui.reports.tables.schema import PARTICIPANTS, SESSIONS, column_name

SHARED_COLUMNS = (*Identity.__struct_fields__, *Hashes.__struct_fields__, *Origin.__struct_fields__)
SEAT = "seat"
_SHORT_NAMES = {"templates": "templates_folder"}


@dataclass(frozen=True)
class Question:
    # None for a column that the user added to a file, until the files show where it is.
    table: ExportTable | None
    column: str
    # For COLUMN=VALUE: the outcome is 1 in the rows that it keeps, and 0 in the rest.
    test: Filter | None
    factor: str
    filters: Sequence[Filter]

    @property
    def outcome(self) -> str:
        return str(self.test or self.column)

    @property
    def is_share(self) -> bool:
        return self.test is not None or (self.table is not None and bool in column_types(self.table, self.column))

    def is_of_rows(self, column: str) -> bool:
        """Whether the name is one of the table's own columns, and not a fact of whole sessions."""
        table = self.table
        return bool(table and table.name != SESSIONS.name and column in table.own_columns and not _is_shared(column))

    @property
    def row_filters(self) -> list[Filter]:
        return [each for each in self.filters if self.is_of_rows(each.column)]

    @property
    def takes_any_seat(self) -> bool:
        """Otherwise only the rows of each session's player count."""
        return self.factor == SEAT or any(each.column == SEAT for each in self.row_filters)

    @property
    def session_filters(self) -> list[Filter]:
        return [each for each in self.filters if not self.is_of_rows(each.column)]


def _is_shared(column: str) -> bool:
    return column in SHARED_COLUMNS or any(column in declared(game.settings_type) for game in GAMES.values())


def column_types(table: ExportTable, column: str) -> set[object]:
    hints = (get_type_hints(each).get(column) for each in (*table.row_types, Identity))
    return {kind for hint in hints if hint for kind in (get_args(hint) or [hint])} - {type(None)}


def _is_numeric(table: ExportTable, column: str) -> bool:
    return bool(column_types(table, column) & {int, float, bool})


def outcome_tables() -> dict[str, ExportTable]:
    """In the order in which they are searched. `chairs` leads, since `sessions` adds up all the seats' spending."""
    tables = {name: table for name, table in all_tables().items() if name != PARTICIPANTS.name}
    rank = {"chairs": 0, "sessions": 1, "asks": 3}
    return dict(sorted(tables.items(), key=lambda each: rank.get(each[0], 2)))


def unknown_outcome(column: str, tables: Collection[ExportTable]) -> UsageError:
    numeric = list(dict.fromkeys(name for each in tables for name in each.own_columns if _is_numeric(each, name)))
    remedy = f"Did you mean {listing(close)}?" if (close := near(column, numeric)) else f"Use {listing(numeric)}."
    return UsageError(f"Unknown outcome {quoted(column)}. {remedy}")


def _table_of(column: str, of_rows: Collection[str], tables: Collection[ExportTable]) -> ExportTable | None:
    """The first that has the column. One that also has the factor and the filters' columns is better."""
    having = [each for each in tables if column in each.own_columns]
    if column in SHARED_COLUMNS and not having:
        return all_tables()[SESSIONS.name]
    return max(having, key=lambda each: len({*of_rows} & {*each.own_columns}), default=None)


def read_question(outcome: str, factor: str, where: Sequence[str], given: Collection[str] | None = None) -> Question:
    """`given` names the tables that are at hand, where those are files."""
    if not (isinstance(outcome, str) and isinstance(factor, str) and outcome.strip() and factor.strip()):
        raise UsageError("Name an outcome and a factor, as in `compare score --by player`.")
    tables, filters = outcome_tables(), parse_filters(where)
    test = parse_filter(outcome) if "=" in outcome else None
    prefix, _, column = column_name(test.column if test else outcome).rpartition(".")
    if prefix and prefix not in tables:
        raise unknown("table", prefix, tables)
    for each in filters:
        each.column = _SHORT_NAMES.get(column_name(each.column), column_name(each.column))
    factor = _SHORT_NAMES.get(column_name(factor), column_name(factor))
    of_rows = [name for name in (factor, *(each.column for each in filters)) if not _is_shared(name)]
    searched = [tables[prefix]] if prefix else list(tables.values())
    table = _table_of(column, of_rows, [each for each in searched if given is None or each.name in given])
    if table is None and (elsewhere := _table_of(column, of_rows, searched)):
        raise UsageError(f"`{column}` is in the `{elsewhere.name}` table. Export that, and give it too.")
    if table is None and given is None:
        raise unknown_outcome(column, searched)
    if table and not test and not _is_numeric(table, column):
        raise UsageError(f"`{column}` is not a number. For the share that has one value, compare {column}=VALUE.")
    if test:
        test.column = column
    return Question(table, column, test, factor, filters)
