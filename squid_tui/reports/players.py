"""Games with several players: what a stand-in played is nobody's data, and a chair may be reported by itself."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from engine.condition import digest
from engine.errors import UsageError
from engine.records import RUNNING_PARAMS
from squid_tui.reports.grouping import grouped, resolved_seat
from squid_tui.reports.tables.cells import PARAM
from squid_tui.reports.tables.dataset import Dataset, Rows
from squid_tui.reports.tables.schema import AT_TABLE, SESSIONS
from squid_tui.reports.tables.sessions import Session

# The status of a chair that a stand-in took over. Like an unfinished session, it has no score.
CENSORED = "censored"
ERASED = "erased"
# Among the settings of a chair that is reported by itself: the other seats at its table.
COMPANY = "company"
CHAIRS_NEEDED = "A stand-in may have played at these live tables. Give the `chairs` table too, which says."


def without_stand_ins(data: Dataset) -> Dataset:
    """An ask then ends with its seat's own miss."""
    asks = data.asks
    is_stand_in = ~np.isnan(asks["censored"]) & (asks["attempt"] > 1) & (asks["player_kind"] == "bot")
    return replace(data, tables=data.tables | {"asks": asks.where(~is_stand_in)}) if is_stand_in.any() else data


def _by_chair(data: Dataset, session: Session) -> dict[str, dict[str, Any]]:
    """What any table says of each chair. A later row overrules an earlier one."""
    found: dict[str, dict[str, Any]] = {}
    for table in (each for each in data.tables.values() if "chair" in each):
        rows = table.where(table.span(session))
        names = [name for name in ("seat", "seat_kind", "seat_id", "ending", *AT_TABLE) if name in rows]
        names += ["score"] * (table is data.chairs and "score" in rows)
        for chair, *values in zip(*(rows[name].tolist() for name in ("chair", *names)), strict=True):
            if chair is not None:
                known = {name: value for name, value in zip(names, values, strict=True) if value is not None}
                found.setdefault(chair, {}).update({name: value for name, value in known.items() if value == value})
    return dict(sorted(found.items()))


def check_stand_ins_shown(data: Dataset) -> None:
    """Rows of a live table that do not say where a stand-in played would pass its play off as a seat's own."""
    for each in data.sessions:
        if each.stand_in and each.columns.keys() - {SESSIONS.name} and not _by_chair(data, each):
            raise UsageError(CHAIRS_NEEDED)


def seat_ids(data: Dataset, session: Session) -> dict[str, str]:
    chairs = _by_chair(data, session).values() if session.is_mixed else ()
    return {each["seat"]: each["seat_id"] for each in chairs if "seat" in each and "seat_id" in each}


def seat_params(session: Session, seat: str) -> dict[str, Any]:
    given = resolved_seat(session, seat).get("params")
    params = given if isinstance(given, dict) else {}
    return {key: PARAM(value) for key, value in params.items() if key not in RUNNING_PARAMS}


def _players(session: Session, chairs: dict[str, dict[str, Any]]) -> Iterator[Session]:
    seats = Counter(facts.get("seat", session.player) for facts in chairs.values())
    for chair, facts in chairs.items():
        seat = facts.get("seat", session.player)
        company = ", ".join(f"{count} × {other}" for other, count in sorted(seats.items()) if other != seat)
        is_player = seat == session.player
        seat_id = session.player_id if is_player else facts.get("seat_id", session.company_id)
        status = facts.get("ending", None if session.is_finished else session.status)
        is_censored = facts.get("censored") and status != "withdrawn"
        yield replace(
            session,
            player=seat,
            player_kind=facts.get("seat_kind", session.player_kind if is_player else None),
            participant=facts.get("chair_participant", session.participant if is_player else None),
            status=CENSORED if is_censored else status,
            score=facts.get("score"),
            chairs=(chair,),
            lost_chairs={chair: CENSORED} if is_censored else {},
            is_erased=bool(facts.get("erased")),
            # Whom it played with is part of its condition, so that two kinds of company are never pooled.
            settings=session.settings | ({COMPANY: company} if company else {}),
            params=session.params if is_player else seat_params(session, seat),
            seats_id=seat_id,
            player_id=seat_id,
            company_id=None,
            notes=[],
        )


def _tag_companies(players: Sequence[tuple[Session, Session]]) -> None:
    """One name can stand for seats that resolve differently."""
    tables = grouped(players, lambda pair: pair[0])

    def others(pair: tuple[Session, Session]) -> object:
        """Where they sat is left out, so that one company is the same in every rotation."""
        whole, own = pair
        return tuple(sorted({str(each.player_id) for _, each in tables[whole] if each.player != own.player}))

    def named(pair: tuple[Session, Session]) -> object:
        return pair[1].settings.get(COMPANY), pair[1].settings.get("players")

    for alike in grouped((each for each in players if COMPANY in each[1].settings), named).values():
        if len(set(map(others, alike))) > 1:
            for pair in alike:
                pair[1].settings[COMPANY] += f" #{digest(others(pair), 4)}"


def shared_sessions(data: Dataset, games: Collection[str]) -> dict[int, dict[str, dict[str, Any]]]:
    """The chairs of each session of these games that has several, by its number."""
    return {
        each.number: chairs
        for each in data.sessions
        if each.game in games and each.settings.get("players") != 1 and len(chairs := _by_chair(data, each)) > 1
    }


def split_by_chair(data: Dataset, games: Collection[str]) -> Dataset:
    """In these games, each chair of a shared session becomes a session with the same id, up to its censoring."""
    if not (shared := shared_sessions(data, games)):
        return data
    players = [
        (whole, own)
        for whole in data.sessions
        for own in (_players(whole, shared[whole.number]) if whole.number in shared else [whole])
    ]
    _tag_companies(players)
    numbers: dict[tuple[int, str | None], int] = {(-1, None): -1}
    for number, (whole, own) in enumerate(players):
        numbers.setdefault((whole.number, None), number)
        numbers.update({(whole.number, chair): number for chair in own.chairs})
    for number, (_, own) in enumerate(players):
        own.number = number

    def renumbered(name: str, rows: Rows) -> Rows:
        places = zip(rows["number"].tolist(), rows["chair"] if "chair" in rows else [None] * len(rows), strict=True)
        rows["number"] = np.array([numbers.get(place, numbers[place[0], None]) for place in places], int)
        if "censored" in rows and name != "chairs":
            rows = rows.where(rows["censored"] != 1)
        return rows.where(np.argsort(rows["number"], kind="stable"))

    tables = {name: renumbered(name, rows) for name, rows in data.tables.items()}
    note = "In a game with several players each counts as a session, and intervals draw the game's players together."
    return Dataset([own for _, own in players], tables, [*data.notes, note])


def people_left_out(data: Dataset) -> dict[str, str]:
    """Why, by pseudonym."""
    people = data.participants
    excluded = dict.fromkeys(people["participant"][people["excluded"] == 1], "excluded")
    return excluded | dict.fromkeys(people["participant"][people["status"] == "withdrawn"], "withdrawn")


def _why_lost(facts: Mapping[str, Any], left_out: Mapping[str, str]) -> str | None:
    # Whether they had withdrawn or been excluded was erased with them.
    if facts.get("erased"):
        return ERASED
    why = "withdrawn" if facts.get("ending") == "withdrawn" else left_out.get(facts.get("chair_participant", ""))
    return why or (CENSORED if facts.get("censored") else None)


def lost_chairs(data: Dataset, session: Session, left_out: Mapping[str, str]) -> dict[str, str]:
    """Why a live table's chairs do not count: up to its censoring a censored one does, and the others never."""
    chairs = _by_chair(data, session) if session.stand_in else {}
    return {chair: why for chair, facts in chairs.items() if (why := _why_lost(facts, left_out))}


def mark_lost_chairs(data: Dataset, sessions: Sequence[Session]) -> None:
    """At a live table that is reported whole, a chair is no longer the player's once its person does not count."""
    asks, results, left_out = data.asks, data.chairs, people_left_out(data)
    is_kept = asks["censored"] != 1
    for session in (each for each in sessions if each.stand_in and len(chairs := _by_chair(data, each)) > 1):
        for chair, facts in chairs.items():
            if (why := _why_lost(facts, left_out)) not in (None, CENSORED):
                is_kept &= (asks["number"] != session.number) | (asks["chair"] != chair)
                for name in ("score", "readable_rate", "valid_order_rate"):
                    results[name][(results["number"] == session.number) & (results["chair"] == chair)] = np.nan
            elif person := facts.get("chair_participant"):
                session.people += (person,)
            if why:
                (session.lost_chairs if chair in session.chairs else session.lost_by_others)[chair] = why
        session.chairs = tuple(chair for chair in session.chairs if chair not in session.lost_chairs)
    if not is_kept.all():
        data.tables["asks"] = asks.where(is_kept)
