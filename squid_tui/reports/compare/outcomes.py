"""Averages the outcome within each session, seat and group."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from engine.errors import UsageError, quoted
from squid_tui.exports.where import all_keep, nothing_matches
from squid_tui.reports.compare.aspects import seat_specs
from squid_tui.reports.compare.question import SEAT, SHARED_COLUMNS, Question
from squid_tui.reports.compare.reading import LABELLER, ruler_columns
from squid_tui.reports.grouping import grouped
from squid_tui.reports.players import CENSORED, CHAIRS_NEEDED
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.schema import ASKS, CHAIRS, SESSIONS
from squid_tui.reports.tables.sessions import Session

Rulers = tuple[tuple[str, Any], ...]


class SeatMean(NamedTuple):
    session: Session
    seat: str
    # None if the seat has no row with a value.
    value: float | None
    # The factor's value, where that is a column of the rows.
    level: Any = None
    # Such as the unit of RI.
    rulers: Rulers = ()
    chairs: tuple[str, ...] = ()


def _value(question: Question, cell: Any) -> float | None:
    if question.test and (cell is not None or "" in question.test.values):
        return float(question.test.keeps(cell))
    try:
        return None if cell is None else float(cell)
    except ValueError:
        raise UsageError(f"`{question.column}` has {quoted(cell)}, which is not a number.") from None


def _cells(column: Any) -> list[Any]:
    """NaN is a number's empty cell."""
    return [each if each == each else None for each in column.tolist()]


def factor_is_in_rows(data: Dataset, question: Question) -> bool:
    assert question.table
    if question.table.name == SESSIONS.name or question.factor == SEAT:
        return False
    rows = data[question.table.name]
    is_added = question.factor not in question.table.own_columns and question.factor not in SHARED_COLUMNS
    return question.is_of_rows(question.factor) or (is_added and question.factor in rows and rows.has(question.factor))


def _check_chairs_given(data: Dataset, session: Session) -> None:
    """For an outcome whose rows do not say what became of a live table's players."""
    if session.stand_in and not len(data.chairs.where(data.chairs.span(session))):
        raise UsageError(CHAIRS_NEEDED)


def _not_by_seat(table: str, column: str) -> UsageError:
    remedy = f"chairs.{column}, which is each seat's own" if column in CHAIRS.own else "it by a setting, or by player"
    return UsageError(f"In `{table}`, `{column}` is one figure a session, repeated in every row. Compare {remedy}.")


def _is_lost(session: Session, chair: str | None, row: dict[str, Any]) -> bool:
    """A row of no chair may be anyone's, and one without `censored` may be the stand-in's."""
    if chair is None:
        return bool(session.lost_chairs)
    why = session.lost_chairs.get(chair)
    return bool(row.get("censored", True)) if why == CENSORED else why is not None


def _of_rows(data: Dataset, sessions: Sequence[Session], question: Question) -> Iterator[SeatMean]:
    assert question.table
    rows, filters, rulers = data[question.table.name], question.row_filters, ruler_columns(question)
    by_row, owner = factor_is_in_rows(data, question), "player" if question.table.name == ASKS.name else SEAT
    of_chair = (owner, question.table.chair_column, "censored")
    wanted = (question.column, question.factor, *of_chair, *rulers, *(each.column for each in filters))
    columns = {name: _cells(rows[name]) for name in wanted if name in rows}
    starts = rows["number"].searchsorted(np.arange(len(data.sessions) + 1)).tolist()
    has_kept_a_row, names_people = False, "censored" in question.table.own_columns
    takes_any_seat, on_seats = question.takes_any_seat, [each for each in filters if each.column == SEAT]
    for session in sessions:
        labels = {chair: seat.get("label") for chair, seat in seat_specs(session).items()}
        # Half a game's rounds would stand for a whole game's.
        is_partial = session.status == "unfinished" or (session.status == "failed" and question.table.games is not None)
        if session.is_mixed and session.columns.keys() == {ASKS.name}:
            raise UsageError("`asks` does not say which seat was a session's player. Give the `sessions` table too.")
        if not names_people:
            _check_chairs_given(data, session)
        values: dict[tuple[Any, ...], list[float]] = {}
        chairs: dict[str, dict[str, None]] = {}
        for place in range(starts[session.number], starts[session.number + 1]):
            row = {name: column[place] for name, column in columns.items()}
            if question.test:
                # It notes the value, so that one which only other seats gave is a share of 0, and no slip.
                question.test.keeps(row[question.column])
            chair = str(row.get(question.table.chair_column) or "").upper() or None
            seat = row.get(owner) or labels.get(chair or "")
            if not seat and chair and session.is_mixed and not session.chairs:
                raise UsageError("These rows do not say whose chair is whose. Give the `sessions` table too.")
            seat = seat or (session.company if chair and session.company and chair not in session.chairs else None)
            seat = seat or session.player
            if (seat != session.player and not takes_any_seat) or (filters and not all_keep(filters, row)):
                continue
            if seat != session.player and question.column in question.table.of_session:
                raise _not_by_seat(question.table.name, question.column)
            has_kept_a_row = True
            if by_row and row[question.factor] is None:
                continue
            chairs.setdefault(seat, {})[chair or ""] = None
            value = None if is_partial or _is_lost(session, chair, row) else _value(question, row[question.column])
            ruler = tuple((name, row.get(name)) for name in rulers)
            known = values.setdefault((seat, row[question.factor] if by_row else None, ruler), [])
            known += [] if value is None else [value]
        for (seat, level, ruler), known in values.items():
            yield SeatMean(session, seat, fmean(known) if known else None, level, ruler, tuple(chairs[seat]))
        if not values and not by_row:
            seats = dict.fromkeys([session.player, *(labels.values() if takes_any_seat else ())])
            yield from (SeatMean(session, str(each), None) for each in seats if all_keep(on_seats, {SEAT: each}))
    for each in filters:
        each.check_values()
    if filters and not has_kept_a_row:
        raise nothing_matches(filters, f"row of `{question.table.name}`")


def _with_rulers(means: Sequence[SeatMean], question: Question) -> Iterator[SeatMean]:
    """A session is measured in one unit, but by every labeller. So it may lack one value, or one for each."""
    is_labelled = LABELLER in (columns := ruler_columns(question))
    used: dict[tuple[str, str], dict[Rulers, None]] = defaultdict(dict)
    for each in means:
        if each.rulers and (is_labelled or each.value is not None):
            used[each.session.game, each.seat][each.rulers] = None
    for (session, seat, _), own in grouped(means, lambda each: (each.session, each.seat, each.level)).items():
        known, by_ruler = used[session.game, seat], {each.rulers: each for each in own}
        if is_labelled and known and question.factor not in columns:
            yield from (by_ruler.get(each) or own[0]._replace(value=None, rulers=each) for each in known)
        elif measured := [each for each in own if each.value is not None]:
            yield from measured
        else:
            yield next((each for each in own if each.rulers in known), own[0]._replace(rulers=()))


def seat_means(data: Dataset, sessions: Sequence[Session], question: Question) -> list[SeatMean]:
    """A session without a value is among them, to be counted as missing."""
    assert question.table
    if question.table.name != SESSIONS.name:
        found = list(_with_rulers(list(_of_rows(data, sessions, question)), question))
    else:
        found = []
        for each in sessions:
            _check_chairs_given(data, each)
            is_whole = each.status != "unfinished" and not each.lost_chairs
            found.append(
                SeatMean(each, each.player, _value(question, each.facts.get(question.column)) if is_whole else None)
            )
    if question.test:
        question.test.check_values()
    return found
