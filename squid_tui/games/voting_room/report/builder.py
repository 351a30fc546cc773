"""The Voting Room's report: a survival task's, with an ideal observer and regret."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from squid_tui.games.survival.report.builder import SurvivalReport
from squid_tui.games.survival.report.chapter import Conditions, lines
from squid_tui.games.survival.report.conditions import Condition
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
                "",
                "The rule guess scores 0 to 100, beside an ideal observer of the same history. Regret is the expected "
                "points that a vote gave up against the oracle's.",
                cells,
                Column("guess", "probe_score", ".1f"),
                Column("ideal", "ideal_probe_score", ".1f"),
                Column("regret a round", "regret"),
            ),
            Chart(
                "lines",
                "Finding the rule",
                "Solid is the player. Dashed, where the data give it, is the best guess that its own history allowed.",
                lines(cells, "probe_score", "ideal_probe_score"),
                "round",
                "guess's score",
                (0, 100),
            ),
            Chart("lines", "Regret", "Lower is better; the oracle has 0.", lines(cells, "regret"), "round", "points"),
        ]
        limits = [
            "Late rounds hold only those who stayed, and some rules take a dozen rounds to tell apart.",
            "The oracle is told the rule and the habits, so no honest player reaches a regret of 0.",
        ]
        return Section("Finding the rule", parts, limits=limits)
