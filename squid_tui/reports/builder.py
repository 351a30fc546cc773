"""The steps from a game's rows to its chapter. As they stand they make the plain report; ours override them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from engine.errors import UsageError, quoted, suggestion
from squid_tui.exports.chairs import ChairRow
from squid_tui.plugins import GAMES, plugin, plugin_part
from squid_tui.reports import plain
from squid_tui.reports.game_report import GameReport
from squid_tui.reports.measures import Entry
from squid_tui.reports.missing import Concern, Gap
from squid_tui.reports.options import Options
from squid_tui.reports.rendering.naming import ConditionNames
from squid_tui.reports.rendering.sections import Section
from squid_tui.reports.tables.cells import FLAG_OR_NUMBER, UPPER
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.schema import CHAIRS, Schema, merged_schemas
from squid_tui.reports.tables.sessions import Session


class ReportBuilder(GameReport):
    """Every report imports every game's builder, so they import statsmodels only where they use it."""

    # The columns that the measures read from the game's tables.
    schemas: ClassVar[Sequence[Schema]] = ()
    # The settings that the measures compare, each with the form in which a condition's name gives it.
    factors: ClassVar[Mapping[str, str]] = {}
    # Plain words for values of those, or of an entry's `about`, by "KEY=VALUE".
    labels: ClassVar[Mapping[str, str]] = {}
    # What can bias each measure besides lost sessions. The first that fits counts.
    concerns: ClassVar[Sequence[Concern]] = ()
    # Whether each chair of a shared game counts as a session of its own, as if it had played alone.
    reports_each_chair: ClassVar[bool] = False

    def __init__(self, game: str, part: type[GameReport] | None = None, problem: str | None = None) -> None:
        self.game, self.problem = game, problem
        self._part = part or type(self)

    def heading(self, sessions: Sequence[Session]) -> str:
        return plugin(self.game).title if self.game in GAMES else self.game

    def description(self, sessions: Sequence[Session]) -> list[str]:
        """Paragraphs on what the game is, and what the report compares."""
        return [self._part.about or (plugin(self.game).tagline if self.game in GAMES else "")]

    def read_schemas(self) -> Iterable[Schema]:
        yield from self.schemas
        tables = {each.name: each.row_type.__struct_fields__ for each in GAMES[self.game].tables}
        for table, _, column in (each.partition(".") for each in self._part.means):
            chair = {"chair": UPPER} if "chair" in tables.get(table, ()) else {}
            yield Schema(table, {column: FLAG_OR_NUMBER} | chair)

    def settle(self, data: Dataset, session: Session) -> None:
        """Completes a session from its rows, and raises UsageError if they cannot be right."""

    def add_columns(self, data: Dataset, sessions: Sequence[Session], options: Options) -> None:
        """Works out columns that several measures use."""

    def gaps(self, data: Dataset, sessions: Sequence[Session]) -> Iterable[Gap]:
        """What one seat's sessions in one condition lack, besides answers and calls."""
        return ()

    def entries(self, data: Dataset, sessions: Sequence[Session], options: Options) -> Iterable[Entry]:
        return plain.entries(data, sessions, options, self._part.means)

    def sections(self, entries: Sequence[Entry], names: ConditionNames) -> list[Section]:
        return plain.sections(entries, names, self._part.means)

    def findings(self, entries: Sequence[Entry], names: ConditionNames) -> Iterable[str]:
        """The plain sentences that open the report."""
        return plain.findings(entries, names)


def _report_part(game: str) -> Any:
    if game not in GAMES:
        raise UsageError(f"The game {quoted(game)} is not installed.")
    if (part := plugin_part(game, "report")) is None:
        return GameReport
    if not (isinstance(part, type) and issubclass(part, GameReport)):
        raise UsageError(f"The report of the game {game} is no GameReport.")
    tables = {CHAIRS.name: ChairRow} | {each.name: each.row_type for each in GAMES[game].tables}
    columns = [f"{name}.{column}" for name, row_type in tables.items() for column in row_type.__struct_fields__]
    if wrong := next((each for each in part.means if each not in columns), None):
        raise UsageError(f"The report of the game {game} names no column in {wrong}{suggestion(wrong, columns)}.")
    return part


def builder_for(game: str) -> ReportBuilder:
    """A game that is missing or broken gets the plain report, which needs only the tables that every game has."""
    try:
        part = _report_part(game)
    except UsageError as error:
        return ReportBuilder(game, problem=f"{error} So only its scores are reported.")
    builder: ReportBuilder = part(game) if issubclass(part, ReportBuilder) else ReportBuilder(game, part)
    return builder


def known_schemas() -> dict[str, Schema]:
    """Of every table that `export` can write, by name."""
    return merged_schemas(schema for game in GAMES for schema in builder_for(game).read_schemas())
