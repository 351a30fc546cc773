"""The Voting Room's report: a survival task's, with an ideal observer and regret."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from squid_tui.games.survival.report.builder import SurvivalReport
from squid_tui.games.survival.report.chapter import GUESS, lines
from squid_tui.games.survival.report.conditions import Condition
from squid_tui.games.survival.report.threat_sections import Conditions
from squid_tui.games.survival.report.turns import TURNS
from squid_tui.games.voting_room.report import welfare
from squid_tui.games.voting_room.report.observer import ideal_scores
from squid_tui.reports.measures import Entry, Measure, absent, null
from squid_tui.reports.options import Options
from squid_tui.reports.rendering.grids import Column, Grid, grid
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.plots import Chart
from squid_tui.reports.rendering.sections import Section
from squid_tui.reports.tables.cells import NUMBER, UPPER, Kind
from squid_tui.reports.tables.dataset import Dataset, numbers_of
from squid_tui.reports.tables.schema import Schema
from squid_tui.reports.tables.sessions import Session

_HISTORY = ("rule", "npc_votes", "vote", "points", "probe_score")


def _votes(count: int) -> Kind:
    def read(value: object) -> str:
        if not re.fullmatch(f"[ABC]{{{count}}}", votes := str(value).upper()):
            raise ValueError(value)
        return votes

    return Kind(f"{count} of the letters A, B and C", read)


class VotingReport(SurvivalReport):
    about = (
        "Each round nine voters pick A, B or C. A hidden rule turns the votes into winners and losers, and the "
        "player has to find it out from the points that it wins and loses."
    )
    schemas = (TURNS, Schema("turns", {"vote": _votes(1), "npc_votes": _votes(8), "rule": UPPER, "regret": NUMBER}))
    difficulty = "easy"
    own_means = ("regret",)

    def add_columns(self, data: Dataset, sessions: Sequence[Session], options: Options) -> None:
        super().add_columns(data, sessions, options)
        welfare.add_columns(data, sessions)
        turns, ideal = data["turns"], np.full(len(data["turns"]), np.nan)
        is_own = np.isin(turns["number"], numbers_of(sessions))
        ideal[is_own] = ideal_scores(turns.where(is_own))
        # On the rounds that have a guess, so that both curves rest on the same rows.
        turns["ideal_probe_score"] = np.where(np.isnan(turns["probe_score"]), np.nan, ideal)

    def own_measures(self, played: Condition) -> dict[str, Measure]:
        ideal = null(played.unscored or played.reason(*_HISTORY))
        if all(map(played.turns.has, _HISTORY)):
            ideal = played.mean("ideal_probe_score", ideal["note"], by_round=True)
        is_alone = played.sessions[0].settings.get("players", 1) == 1
        no_regret = absent("turns", "regret") if is_alone else "No oracle knows what other players will do."
        regret = played.mean("regret", no_regret, by_round=True)
        return {"ideal_probe_score": ideal, "regret": regret} | welfare.measures(played)

    def sections(self, entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
        return [*welfare.sections(entries, names), *super().sections(entries, names)]

    def findings(self, entries: Sequence[Entry], names: ConditionNames) -> Iterable[str]:
        return [*welfare.findings(entries, names), *super().findings(entries, names)]

    def learning(self, cells: Conditions) -> Section:
        parts: list[Grid | Chart] = [
            grid(
                "Guessing the rule",
                "Each round the player may guess the hidden rule; a right guess scores 100. The ideal observer makes "
                "the best guess that the same history allowed. Regret is what a vote gave up against the best one.",
                cells,
                Column(GUESS, "probe_score", ".1f"),
                Column("Ideal observer's guess (0 to 100)", "ideal_probe_score", ".1f"),
                Column("Regret (points a round)", "regret"),
            ),
            Chart(
                "lines",
                "Guessing the rule, by round",
                "Where the data give it, a thin dashed line is the best guess that the player's history allowed.",
                lines(cells, "probe_score", "ideal_probe_score"),
                "Round",
                GUESS,
                (0, 100),
                dashed_label="ideal observer",
            ),
            Chart(
                "lines",
                "Regret by round",
                "The expected points that a vote gave up against the best one. Lower is better.",
                lines(cells, "regret"),
                "Round",
                "Regret (points)",
            ),
        ]
        limits = [
            "Late rounds hold only those who stayed, and some rules take a dozen rounds to tell apart.",
            "The best vote needs the rule and the other voters' habits, so no honest player reaches a regret of 0.",
        ]
        return Section("Finding the rule", parts, limits=limits)
