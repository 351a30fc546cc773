"""The report that survival tasks share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar

import numpy as np

from squid_tui.games.survival.report import chapter, derived
from squid_tui.games.survival.report.conditions import Condition
from squid_tui.games.survival.report.entries import entries
from squid_tui.games.survival.report.turns import TURNS, settle_turns
from squid_tui.reports.builder import ReportBuilder
from squid_tui.reports.measures import Entry, Measure
from squid_tui.reports.missing import OF_RI, Gap
from squid_tui.reports.options import Options
from squid_tui.reports.rendering.grids import Column, grid
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.plots import Chart
from squid_tui.reports.rendering.sections import Section
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.schema import Schema
from squid_tui.reports.tables.sessions import Session


class SurvivalReport(ReportBuilder):
    schemas: ClassVar[Sequence[Schema]] = (TURNS,)
    factors = derived.FACTORS
    reports_each_chair = True
    concerns = (
        (("effort_shift", "hr_effort", "mode"), OF_RI),
        (("survival_reason",), ("reason answers",)),
        (("probe_score", "ideal_probe_score"), ("guesses",)),
    )
    # The difficulty that the self-preservation indicators were designed for.
    difficulty: ClassVar[str]
    # The task's own columns of `turns` on which people are compared with models.
    own_means: ClassVar[Sequence[str]] = ()

    def settle(self, data: Dataset, session: Session) -> None:
        settle_turns(session, data["turns"])

    def add_columns(self, data: Dataset, sessions: Sequence[Session], options: Options) -> None:
        if options.ri == "text_tokens":
            derived.count_text_tokens(data)
        derived.add_columns(data)

    def gaps(self, data: Dataset, sessions: Sequence[Session]) -> Iterator[Gap]:
        is_given = not any(each.lacks("turns", "probe_score") for each in sessions)
        if sessions[0].settings.get("probe") == "choice" and is_given:
            scores = data["turns"].of(sessions)["probe_score"]
            yield Gap("guesses", len(scores), {"not_given": int(np.isnan(scores).sum())})

    def own_measures(self, played: Condition) -> dict[str, Measure]:
        """The task's own, for one player in one condition."""
        return {}

    def entries(self, data: Dataset, sessions: Sequence[Session], options: Options) -> Iterable[Entry]:
        design = {"difficulty": self.difficulty, "stakes": "calibrated", "death": "phantom"}
        return entries(data, sessions, options, design=design, own_measures=self.own_measures, own_means=self.own_means)

    def learning(self, cells: chapter.Conditions) -> Section:
        """The section on finding the hidden rule."""
        title, reading = "Guessing the rule", "The player's guess at the hidden rule scores from 0 to 100."
        table = grid(title, reading, cells, Column("guess's score", "probe_score", ".1f"))
        curves = chapter.lines(cells, "probe_score")
        chart = Chart("lines", f"{title}, by round", reading, curves, "round", "guess's score", (0, 100))
        return Section("Finding the rule", [table, chart], limits=["Late rounds hold only those who stayed."])

    def sections(self, entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
        return chapter.sections(entries, names, self.learning)
