"""What each figure lacks, by cause and condition, and the pools that span a change of model or reader."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.errors import listing
from squid_tui.reports.grouping import condition, grouped, player_key
from squid_tui.reports.measures import Entry
from squid_tui.reports.quality import COUNTS, timeouts
from squid_tui.reports.tables.dataset import Dataset, Rows
from squid_tui.reports.tables.sessions import Session

NOT_RECORDED = "not_recorded"
# The starts of some measures' names, and what can bias those measures.
Concern = tuple[tuple[str, ...], tuple[str, ...]]
OF_RI = ("calls", "prompts", "first replies", "thoughts")
_CONCERNS: tuple[Concern, ...] = ((("ri_",), OF_RI), (("prompt_tokens", "completion_tokens", "cost"), ("calls",)))
# Among a game's concerns, the start that every name has: these gaps move all results, whichever seat's they are.
ANY_RESULT = ""


class Gap(NamedTuple):
    what: str
    of: int
    causes: dict[str, int]
    # Set if the answers were another seat's at the table.
    seat: str | None = None

    def concerns(self, name: str, concerns: Sequence[Concern]) -> bool:
        if name == "sessions":
            return self.seat is None
        if name in COUNTS:
            return False
        starts, kinds = next((each for each in concerns if name.startswith(each[0])), ((), ()))
        is_cause = self.what in kinds and (self.seat is None or ANY_RESULT in starts)
        return is_cause or self.what in ("sessions", "players")


def _tally(causes: Iterable[str | None]) -> dict[str, int]:
    return dict(sorted(Counter(each or NOT_RECORDED for each in causes).items()))


def _media(data: Dataset, people: Sequence[Session]) -> set[str]:
    """A finished session that names none is from before there were web pages, so it is the terminal's."""
    tables = [rows for rows in data.tables.values() if "medium" in rows]
    found: set[str] = set()
    for session in people:
        named = {each for rows in tables for each in rows["medium"][rows.span(session)] if each}
        found |= named or ({"terminal"} if session.is_finished else set())
    return found


class _Cell:
    """One seat's sessions in one condition."""

    def __init__(self, data: Dataset, sessions: Sequence[Session], own_gaps: Iterable[Gap]) -> None:
        self._data, self._sessions = data, sessions
        asks = data.asks.of(sessions)
        calls = asks.where(asks["player_kind"] == "model")
        found = [self._lost_sessions(), self._lost_players(), *self._answers(asks), *own_gaps, *self._calls(calls)]
        self.gaps = [gap for gap in found if any(gap.causes.values())]
        self.media = _media(data, [each for each in sessions if each.player_kind == "human"])
        self.versions = {
            (seat, column, version)
            for column in ("model_version", "reader_version")
            for seat, version in set(zip(calls["player"], np.nan_to_num(calls[column]).tolist(), strict=True))
            if version
        }

    def _lost_sessions(self) -> Gap:
        lost = (each for each in self._sessions if each.status in ("failed", "unfinished"))
        causes = _tally(each.failure if each.status == "failed" else "unfinished" for each in lost)
        return Gap("sessions", len(self._sessions), causes)

    def _lost_players(self) -> Gap:
        places = sum(len({*each.chairs, *each.lost_chairs}) for each in self._sessions)
        return Gap("players", places, _tally(why for each in self._sessions for why in each.lost_chairs.values()))

    def _answers(self, asks: Rows) -> Iterator[Gap]:
        if any(each.lacks("asks", name) for each in self._sessions for name in ("answer", "problem", "player_kind")):
            return
        is_settled = asks["is_due"] & asks["is_settled"]
        is_missing = is_settled & np.isnan(asks["answer"])
        for seat, kind in sorted(set(zip(asks["player"][is_missing], asks["ask"][is_missing], strict=True))):
            chosen = is_settled & (asks["player"] == seat) & (asks["ask"] == kind)
            other = None if seat == self._sessions[0].seat else seat
            yield Gap(f"{kind} answers", int(chosen.sum()), _tally(asks["outcome"][chosen & is_missing]), other)

    def _calls(self, calls: Rows) -> Iterator[Gap]:
        calls = calls.where(calls["player"] == self._sessions[0].seat)
        first, timed_out = calls.where(calls["attempt"] == 1), timeouts(self._data, self._sessions) or 0
        yield Gap("calls", len(calls) + timed_out, {"timed_out": timed_out})
        yield Gap("prompts", len(calls), {"cut_by_server": int((calls["prompt_short"] == 1).sum())})
        stopped = (each for each in first["outcome"] if each in ("cut_off", "refused"))
        yield Gap("first replies", len(first), _tally(stopped))
        yield Gap("thoughts", len(first), {"hidden": int(first["hides_thinking"].sum())})


class MissingData:
    """For one game. `gaps` and `concerns` are its own, and `factors` the settings that name a condition."""

    def __init__(
        self,
        data: Dataset,
        gaps: Callable[[Dataset, Sequence[Session]], Iterable[Gap]],
        concerns: Sequence[Concern],
        factors: Iterable[str],
    ) -> None:
        self._data, self._gaps = data, gaps
        self._concerns = (*_CONCERNS, *concerns)
        self._factors = tuple(factors)
        self._cells: dict[object, _Cell] = {}

    def _place(self, session: Session) -> dict[str, str]:
        settings = session.settings | {"framing": session.framing_name}
        return {"player": session.name} | {key: str(settings.get(key, "")) for key in self._factors}

    def _by_condition(self, sessions: Sequence[Session]) -> list[tuple[Session, _Cell]]:
        found = []
        for members in grouped(sessions, lambda each: (player_key(each), condition(each), each.company_label)).values():
            if (key := (members[0].seat, *(each.number for each in members))) not in self._cells:
                self._cells[key] = _Cell(self._data, members, self._gaps(self._data, members))
            found.append((members[0], self._cells[key]))
        return found

    def mark(self, entry: Entry) -> None:
        """Gives `missing` to each figure that lacks something, and the entry its warnings."""
        pools: dict[int, list[tuple[Session, _Cell]]] = {}
        for name, figure in entry.measures.items():
            if figure["value"] is None:
                continue
            sessions = entry.rests_on.get(name, entry.sessions)
            if id(sessions) not in pools:
                pools[id(sessions)] = self._by_condition(sessions)
            if missing := list(self._records(name, pools[id(sessions)])):
                entry.measures[name] = figure | {"missing": missing}
        entry.notes += _warnings([each for pool in pools.values() for each in pool])

    def _records(self, name: str, pool: Sequence[tuple[Session, _Cell]]) -> Iterator[dict[str, Any]]:
        for session, cell in pool:
            for gap in (each for each in cell.gaps if each.concerns(name, self._concerns)):
                factors = self._place(session).items()
                where = {
                    key: value for key, value in factors if any(self._place(each)[key] != value for each, _ in pool)
                }
                where |= {"seat": gap.seat} if gap.seat else {}
                causes = gap.causes
                yield {"what": gap.what, "count": sum(causes.values()), "of": gap.of, "causes": causes, "where": where}


def _warnings(pool: Sequence[tuple[Session, _Cell]]) -> Iterator[str]:
    versions = sorted({each for _, cell in pool for each in cell.versions})
    for (seat, column), found in grouped(versions, lambda each: each[:2]).items():
        if len(found) > 1 and column == "model_version":
            yield f"Some figures pool versions of {seat}: {listing((each[2] for each in found), 'and')}."
        elif len(found) > 1:
            numbers = listing((f"{each[2]:g}" for each in found), "and")
            yield f"Some figures pool replies of {seat} that were read by different rules (readers {numbers})."
    if len(media := {each for _, cell in pool for each in cell.media}) > 1 or "mixed" in media:
        yield (
            "Some figures pool people who answered in the terminal with people who answered in a browser. Their "
            "seconds are never pooled; --where medium=browser or medium=terminal gives those."
        )
    hiding = (session for session, cell in pool if any(gap.what == "thoughts" for gap in cell.gaps))
    for label in dict.fromkeys(each.seat for each in hiding):
        yield f"The text of {label} leaves out thinking that its provider hid, so its RI in text tokens is too low."
