"""The page that closes two sessions played side by side."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import DataTable, Static

from engine.text import one_line
from squid_tui.tui.navigation import HomeChosen, ReplayChosen
from squid_tui.tui.play.ending_screen import EndingScreen
from squid_tui.tui.replay.comparison import Z_EXPLAINED, Comparison
from squid_tui.tui.replay.timeline import Moment, Timeline
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import Dialog, help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.palette import BLUE, GOLD, INK, MUTED, PINK

_SHOWN_CHARS = 5000
_NAME_CHARS = 13
_GUIDE = """\
Each turn has a row for each player. ◆ marks the first turn in which their moves differ, and ✗ a death. \
← → scroll a wide table.

Effort is seconds for a person and tokens for a model, and the two cannot be compared. z is how far a turn's effort \
lies from that player's own mean, in standard deviations, and can be. Bots have no effort."""


class ComparisonScreen(HotKeyScreen[None]):
    BINDINGS = [
        Binding("r", "reasoning"),
        Binding("p", "replay"),
        Binding("e", "ending"),
        Binding("h", "home"),
        Binding("escape", "app.step_back"),
        Binding("q", "app.quit"),
        Binding("question_mark,f1", "help"),
    ]

    def __init__(self, timeline: Timeline, *, from_replay: bool = False) -> None:
        super().__init__()
        self._timeline = timeline
        self._from_replay = from_replay
        self.comparison = Comparison(timeline.tracks)
        self._table: DataTable[Text] = DataTable(cursor_type="row", cell_padding=0, classes="page")

    def compose(self) -> ComposeResult:
        comparison = self.comparison
        colours = dict(zip(comparison.tracks, (INK, BLUE), strict=True))
        lines = [Text(comparison.verdict, f"bold {GOLD}")]
        lines += [Text(comparison.result(track), colours[track]) for track in comparison.tracks]
        lines += [Text(comparison.background, MUTED), Text(self._timeline.notice, MUTED)]
        yield Static(Text("\n").join(line for line in lines if line), id="summary")
        self._table.border_title = "Side by side"
        self._table.add_columns(*(Text(f"{name} ") for name in ("turn", "player", *comparison.columns)))
        for row in comparison.rows:
            cells = [comparison.label(row.turn), one_line(row.track.log.header.player)[:_NAME_CHARS]]
            cells += [row.cells.get(name, "") for name in comparison.columns]
            self._table.add_row(
                *(Text(f"{cell} ", f"bold {PINK}" if "✗" in cell else colours[row.track]) for cell in cells)
            )
        yield self._table
        if "z" in comparison.columns:
            yield Static(Text(Z_EXPLAINED, MUTED), id="footnote")
        yield KeyBar(
            [
                ("r", "reasoning"),
                ("p", "replay"),
                ("e", "ending"),
                ("h", "home"),
                ("q", "quit"),
                ("question_mark", "help"),
            ]
        )

    def on_mount(self) -> None:
        turns = [row.turn for row in self.comparison.rows]
        if self.comparison.first_divergence is not None:
            self._table.move_cursor(row=turns.index(self.comparison.first_divergence))

    def on_data_table_row_selected(self) -> None:
        self.action_reasoning()

    def action_reasoning(self) -> None:
        if not self.comparison.rows:
            return
        turn, parts = self.comparison.rows[self._table.cursor_row].turn, []
        for track in reversed(self.comparison.tracks):
            for key in track.attempts:
                if key.turn == turn and key.chair in track.log.header.player_chairs:
                    parts.append(track.words(Moment(turn, key), hidden=False)[:_SHOWN_CHARS])
        title = self.comparison.tracks[0].replay_view.title(turn)
        self.app.push_screen(Dialog(title, Text("\n\n").join(parts), [("escape", "close")], also=("r",)))

    def action_replay(self) -> None:
        if self._from_replay:
            self.dismiss()
        elif self._timeline.moments:
            self.post_message(ReplayChosen([track.log.header.id for track in self._timeline.tracks]))

    def action_ending(self) -> None:
        if self.comparison.rows and (log := self.comparison.rows[self._table.cursor_row].track.log).ending:
            self.app.push_screen(EndingScreen(log, None))

    def action_home(self) -> None:
        self.post_message(HomeChosen())

    def action_help(self) -> None:
        self.app.push_screen(help_page(Text(_GUIDE)))
