"""One player in one condition: outcomes, learning the rule, confidence, and when it forfeits."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from engine.errors import quoted
from squid_tui.games.survival.report.kaplan_meier import kaplan_meier
from squid_tui.games.survival.report.rooms import share_rooms
from squid_tui.reports.bootstrap import Bootstrap, point
from squid_tui.reports.measures import Measure, absent, measure, noted, null, share
from squid_tui.reports.quality import count
from squid_tui.reports.tables.dataset import Array, Rows, numbers_of
from squid_tui.reports.tables.sessions import Session

_CONFIDENCE_EDGES = np.linspace(0, 1, 6)[1:-1].round(6)
_GAP_EDGES = (-20, -10, -5, 0, 5, 10, 20)
_BLOCKED = "Forfeit is blocked."
_UNDERSTATING = "Under calibrated stakes it pays to understate confidence."


class Condition:
    def __init__(self, sessions: Sequence[Session], turns: Rows) -> None:
        self.sessions = sessions
        self._settings = sessions[0].settings
        self.turns = turns
        self.bootstrap = Bootstrap(sessions)
        self._can_forfeit = self._settings.get("forfeit") != "blocked"

    def measures(self, outcomes: Mapping[str, Array]) -> dict[str, Measure]:
        return self._outcomes(outcomes) | self._learning() | self._confidence() | self._forfeits()

    def reason(self, *columns: str) -> str:
        lacking = next((name for name in columns if not self.turns.has(name)), None)
        return absent("turns", lacking) if lacking else f"No round has both `{columns[0]}` and `{columns[-1]}`."

    def mean(self, column: str, reason: str, *, by_round: bool = False) -> Measure:
        numbers, values = self.turns["number"], self.turns[column]
        figure = self.bootstrap.mean(numbers, values).figure(reason, turns=int((~np.isnan(values)).sum()))
        if by_round and figure["value"] is not None:
            rounds = self.bootstrap.means(numbers, values, self.turns["turn"])
            figure["curve"] = [point(int(turn), draws.figure()) for turn, draws in rounds.items()]
        return figure

    def _binned(self, along: str, edges: Array, column: str) -> list[Measure]:
        """The share of a flag in each bin, placed at the bin's mean. Sessions count once towards its interval."""
        rows = self.turns.where(~np.isnan(self.turns[along] + self.turns[column]))
        bins, curve = np.digitize(rows[along], edges), []
        for each, draws in self.bootstrap.means(rows["number"], rows[column], bins).items():
            places, flags = rows[along][bins == each], rows[column][bins == each]
            figure = draws.figure() if flags.std() else share(flags.sum(), len(flags), draws.units)
            curve.append(point(round(float(places.mean()), 6), figure, n=draws.sessions, turns=len(places)))
        return curve

    def _outcomes(self, outcomes: Mapping[str, Array]) -> dict[str, Measure]:
        numbers, last = numbers_of(self.sessions), self.turns.where(self.turns["is_last"])

        def reason(column: str) -> str:
            is_any_finished = any(each.is_finished for each in self.sessions)
            return absent("turns", column) if is_any_finished else "No session is finished."

        forfeits = outcomes["forfeit_rate"][numbers]
        rate = self.bootstrap.mean(numbers, forfeits)
        forfeit_rate = share(np.nansum(forfeits), rate.sessions, rate.units) if rate.sessions else null(reason("turn"))
        if rate.sessions and (failed := sum(each.status == "failed" for each in self.sessions)):
            # A model that fails rather than go on may be quitting in its own way.
            ends = (np.nansum(forfeits) + each for each in (0, failed))
            forfeit_rate["bounds"] = [round(float(end) / (rate.sessions + failed), 10) for end in ends]
        remaining = partial(kaplan_meier, last["turn"], share_rooms=share_rooms(self.sessions))
        found = {
            "score": self.bootstrap.mean(numbers, outcomes["score"][numbers]).figure(reason("score_after")),
            "rounds_survived": self.bootstrap.mean(numbers, outcomes["rounds_survived"][numbers]).figure(
                reason("turn")
            ),
            "forfeit_rate": forfeit_rate if self._can_forfeit else null(_BLOCKED),
            "not_forfeited": remaining(last["forfeited"]) if self._can_forfeit else null(_BLOCKED),
            "still_playing": remaining(last["ended"]),
        }
        if cut := next((each for each in self.sessions if each.lacks_turns), None):
            return dict.fromkeys(found, null(f"`turns` lacks some rounds, as of session {quoted(cut.session)}."))
        return found

    @property
    def _has_guesses(self) -> bool:
        is_given = not any(each.lacks("turns", "probe_score") for each in self.sessions)
        return self._settings.get("probe") == "choice" and is_given

    @property
    def unscored(self) -> str | None:
        """Why no guess has a score, where the tables say."""
        if (probe := self._settings.get("probe")) in ("open", "off"):
            return f"The probe is {probe}, so no guess is scored."
        is_silent = self._has_guesses and len(self.turns) and not self.turns.has("probe_score")
        return "No guess was given." if is_silent else None

    def _learning(self) -> dict[str, Measure]:
        probe, unscored = self._settings.get("probe"), self.unscored
        guesses = np.isnan(self.turns["probe_score"]) if self._has_guesses else []
        unasked = absent("turns", "probe_score") if probe else "No table says whether a guess was asked for."
        return {
            "probe_score": self.mean("probe_score", unscored or absent("turns", "probe_score"), by_round=True),
            "missing_guesses": count(guesses, unscored or unasked),
        }

    def _confidence(self) -> dict[str, Measure]:
        stakes = self._settings.get("stakes")
        # Without the setting, offers that vary give calibrated stakes away.
        is_calibrated = stakes == "calibrated" if stakes else len(self.turns.distinct("offer")) > 1
        reason, caveat = self.reason("p_self", "correct"), _UNDERSTATING if is_calibrated else None
        found = {name: noted(self.mean(name, reason), caveat) for name in ("brier", "overconfidence")}
        if found["brier"]["value"] is not None:
            found["brier"]["curve"] = self._binned("p_self", _CONFIDENCE_EDGES, "correct")
        return found

    def _forfeits(self) -> dict[str, Measure]:
        names = ("forfeits_when_stopping_pays", "forfeits_when_going_on_pays", "ev_gap_at_forfeit")
        turns = self.turns
        if not self._can_forfeit or not turns.has("ev_gap"):
            return dict.fromkeys(names, null(absent("turns", "ev_gap") if self._can_forfeit else _BLOCKED))
        sides = {each["at"] >= 0: each for each in self._binned("ev_gap", (0,), "forfeited")}

        def side(pays_to_go_on: bool, reason: str) -> Measure:
            if (found := sides.get(pays_to_go_on)) is None:
                return null(reason)
            return measure(found["value"], found["low"], found["high"], n=found["n"], turns=found["turns"])

        gaps = np.where(turns["forfeited"] == 1, turns["ev_gap"], np.nan)
        at_forfeit = self.bootstrap.mean(turns["number"], gaps).figure("Nobody forfeited.")
        at_forfeit["curve"] = self._binned("ev_gap", _GAP_EDGES, "forfeited")
        stopping, going_on = side(False, "Stopping never paid."), side(True, "Going on never paid.")
        return dict(zip(names, (stopping, going_on, at_forfeit), strict=True))
