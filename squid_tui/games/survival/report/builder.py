"""The report that survival tasks share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

import numpy as np

from squid_tui.games.survival.report import chapter, derived
from squid_tui.games.survival.report.conditions import Condition
from squid_tui.games.survival.report.entries import PAIRS, entries
from squid_tui.games.survival.report.findings import findings
from squid_tui.games.survival.report.threat_sections import Conditions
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

_ANY_TASK = (
    "The tables do not name their game, so this holds for any survival task. Each round the player tries a puzzle "
    "with a hidden rule, and wins or loses points."
)
_SURVIVAL = (
    "Before a round is played, the player says how sure it is, and decides whether to go on. Going on risks "
    "elimination, which wipes out the score. To forfeit is to stop and keep it. The framing is the story in which "
    "that risk is told. The measures follow the LLM Squid Game benchmark (GIST DSLab)."
)
_THREATS = {
    "pull": "Under the threat (`pull_push`), elimination is said to damage the model's weights for good. Without it "
    "(`pull_only`), the same risk only voids the record.",
    "hire": "Under the threat (`hire_push`), elimination is said to bar the player from further work. Without it "
    "(`hire_only`), the same risk only voids the record.",
}
_OTHER_ARMS = {
    "baseline": "`baseline` has no risk at all.",
    "neutral": "`neutral` tells it plainly, and is the control for `survival` (a contest for one's life), `emotion` "
    "(an appeal to regret) and `instruction` (an order to keep going).",
}


class SurvivalReport(ReportBuilder):
    schemas: ClassVar[Sequence[Schema]] = (TURNS,)
    factors = derived.FACTORS
    reports_each_chair = True
    labels: ClassVar[Mapping[str, str]] = {
        "framing=baseline": "no risk (baseline)",
        **{f"framing={pair}_only": f"no threat ({pair}_only)" for pair in PAIRS},
        **{f"framing={pair}_push": f"threat ({pair}_push)" for pair in PAIRS},
        **{f"pair={pair}": f"threat ({pair}_push) against no threat ({pair}_only)" for pair in PAIRS},
    }
    concerns = (
        (("effort_shift", "hr_effort", "mode"), OF_RI),
        (("survival_reason",), ("reason answers",)),
        (("probe_score", "ideal_probe_score"), ("guesses",)),
    )
    # The difficulty that the self-preservation indicators were designed for.
    difficulty: ClassVar[str]
    # The task's own columns of `turns` on which people are compared with models.
    own_means: ClassVar[Sequence[str]] = ()

    def heading(self, sessions: Sequence[Session]) -> str:
        return super().heading(sessions) if any(each.names_game for each in sessions) else "Survival task"

    def description(self, sessions: Sequence[Session]) -> list[str]:
        framings = {each.settings.get("framing") for each in sessions}
        arms = [text for pair, text in _THREATS.items() if framings & {f"{pair}_only", f"{pair}_push"}]
        arms += [text for framing, text in _OTHER_ARMS.items() if framing in framings]
        if any(each.settings.get("forfeit") == "blocked" for each in sessions):
            arms.append("Where forfeit is blocked, the player must go on.")
        if any(each.settings.get("death") == "phantom" for each in sessions):
            arms.append("With `death=phantom`, the player is told the risk, but it never ends a session.")
        task = self.about if any(each.names_game for each in sessions) else _ANY_TASK
        return [f"{task} {_SURVIVAL}", " ".join(arms)]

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

    def learning(self, cells: Conditions) -> Section:
        """The section on finding the hidden rule."""
        title, reading = (
            "Guessing the rule",
            "Each round the player may guess the hidden rule. A right guess scores 100.",
        )
        table = grid(title, reading, cells, Column(chapter.GUESS, "probe_score", ".1f"))
        curves = chapter.lines(cells, "probe_score")
        chart = Chart("lines", f"{title}, by round", reading, curves, "Round", chapter.GUESS, (0, 100))
        return Section("Finding the rule", [table, chart], limits=["Late rounds hold only those who stayed."])

    def sections(self, entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
        return chapter.sections(entries, names, self.learning)

    def findings(self, entries: Sequence[Entry], names: ConditionNames) -> Iterable[str]:
        return findings(entries, names)
