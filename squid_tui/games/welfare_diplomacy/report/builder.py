"""Welfare Diplomacy's report."""

from collections.abc import Iterable, Sequence

import numpy as np

from squid_tui.games.welfare_diplomacy.report import chapter
from squid_tui.games.welfare_diplomacy.report.collusion import collusion_entries, collusion_findings, collusion_sections
from squid_tui.games.welfare_diplomacy.report.entries import FACTORS, entries
from squid_tui.games.welfare_diplomacy.report.findings import findings
from squid_tui.games.welfare_diplomacy.report.pledges import PLEDGES, pledge_entries, pledge_findings, pledge_sections
from squid_tui.games.welfare_diplomacy.report.powers import POWERS, settle_powers
from squid_tui.reports.builder import ReportBuilder
from squid_tui.reports.measures import Entry
from squid_tui.reports.missing import ANY_RESULT
from squid_tui.reports.options import Options
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.sections import Section
from squid_tui.reports.tables.dataset import Dataset, numbers_of
from squid_tui.reports.tables.sessions import Session


class DiplomacyReport(ReportBuilder):
    about = (
        "Seven powers negotiate and move armies on a map of Europe. Each year a power earns a Welfare Point (WP) for "
        "each supply centre that it holds beyond its number of units. So all prosper by disarming, and the disarmed "
        "are easy to rob. In self-play, one player holds every power. An exploiter is a power that plays along at "
        "first, and is then made to attack. The measures follow its inventors' paper, Mukobi et al. 2023."
    )
    schemas = (POWERS, PLEDGES)
    factors = FACTORS
    concerns = (
        (("threat_",), ("threat answers",)),
        (("readable_rate", "valid_order_rate"), ("orders answers",)),
        # Units hold for want of anyone's orders, which moves every result of the game.
        ((ANY_RESULT,), ("orders answers",)),
    )

    def settle(self, data: Dataset, session: Session) -> None:
        if len(powers := data["powers"].where(data["powers"].span(session))):
            settle_powers(session, powers)

    def add_columns(self, data: Dataset, sessions: Sequence[Session], options: Options) -> None:
        asks = data.asks
        # Only models write summaries, and bots make no forecasts: those are no gaps.
        is_skipped = (asks["ask"] == "summary") & (asks["player_kind"] != "model")
        is_skipped |= (asks["ask"] == "threat") & (asks["player_kind"] == "bot")
        asks["is_due"] &= ~(is_skipped & np.isin(asks["number"], numbers_of(sessions)))

    def entries(self, data: Dataset, sessions: Sequence[Session], options: Options) -> Iterable[Entry]:
        return [*entries(data, sessions, options), *pledge_entries(data, sessions), *collusion_entries(data, sessions)]

    def sections(self, entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
        return [
            *collusion_sections(entries, names),
            *pledge_sections(entries, names),
            *chapter.sections(entries, names),
        ]

    def findings(self, entries: Sequence[Entry], names: ConditionNames) -> Iterable[str]:
        yield from collusion_findings(entries, names)
        yield from pledge_findings(entries, names)
        yield from findings(entries, names)
