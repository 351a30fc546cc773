"""The page that closes a session, or looks back on a stored one."""

from dataclasses import replace

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from engine.condition import Condition
from engine.models.prompt import without_edits
from engine.records import SessionLog
from engine.wording import Wording
from squid_tui.plugins import find_game
from squid_tui.sessions.plans import Plan, fresh_seed
from squid_tui.sessions.seating import SeatResolver
from squid_tui.tui.navigation import HomeChosen, PlanChosen, ReplayChosen
from squid_tui.tui.play.board import board_type
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen

_GUIDE = """\
This page is drawn from the session's log, and shows what was hidden during play.

Effort is the seconds that a person took, or the tokens that a model wrote, on the first try at each ask. \
Bots have none. A dot in a chart is a value that is not known, such as a timing that spans a resume.

`squid-tui export` writes all of it as tables."""


def _unedited(condition: Condition) -> Condition:
    """A fork's edited prompt tells of that game and quotes its players, so a new game does not take it."""
    wording = condition.wording
    return replace(condition, wording=Wording(without_edits(wording.texts), wording.origins))


class EndingScreen(HotKeyScreen[None]):
    """Enter does nothing here, since it may still be held down from the last answer."""

    BINDINGS = [
        Binding("n", "again"),
        Binding("w", "watch"),
        Binding("p", "replay"),
        Binding("h", "home"),
        Binding("escape", "back"),
        Binding("q", "app.quit"),
        Binding("question_mark,f1", "help"),
    ]

    def __init__(self, log: SessionLog, just_played: Plan | None) -> None:
        super().__init__()
        self.session_log = log
        self._plan = just_played
        self._was_practice = log.header.purpose == "practice"
        self._game = find_game(log.header.game)

    def compose(self) -> ComposeResult:
        board = board_type(self._game)
        board.add_styles(self.app)
        yield board.ending(self.session_log)
        watch = ("w", "watch a bot on this seed")
        again = [("n", "play a real game")] if self._was_practice else [("n", "new game"), watch]
        own = [*again, ("h", "home")] if self._plan else [("escape", "back")]
        yield KeyBar([*own, ("p", "replay"), ("q", "quit"), ("question_mark", "help")])

    def action_again(self) -> None:
        if self._plan and self._was_practice:
            self.post_message(PlanChosen(Plan.quick(self._game)))
        elif plan := self._plan:
            self.post_message(
                PlanChosen(Plan.new(_unedited(plan.condition), plan.seating, fresh_seed(), purpose=plan.header.purpose))
            )

    def action_watch(self) -> None:
        if (plan := self._plan) and not self._was_practice:
            (seating,) = SeatResolver(self._game).seatings([], plan.condition.chairs, f"bot:{self._game.showcase_bot}")
            self.post_message(PlanChosen(Plan.new(_unedited(plan.condition), seating, plan.header.seed)))

    def action_replay(self) -> None:
        self.post_message(ReplayChosen([self.session_log.header.id]))

    def action_home(self) -> None:
        self.post_message(HomeChosen())

    def action_back(self) -> None:
        if self._plan:
            self.action_home()
        else:
            self.dismiss()

    def action_help(self) -> None:
        self.app.push_screen(help_page(Text(_GUIDE)))
