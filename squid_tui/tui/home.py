"""The home screen."""

from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Center, Vertical
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from engine.errors import SquidError
from engine.game import AnyGame
from engine.text import one_line, visible
from squid_tui.plugins import GAMES, plugins
from squid_tui.sessions.plans import Plan
from squid_tui.tui.navigation import PlanChosen
from squid_tui.tui.past_sessions import PastSessionsScreen
from squid_tui.tui.play.board import board_type
from squid_tui.tui.setup import SetupScreen
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL

_LOGO = """\
┏━┓┏━┓╻ ╻╻╺┳┓   ╺┳╸╻ ╻╻
┗━┓┃┓┃┃ ┃┃ ┃┃╺━╸ ┃ ┃ ┃┃
┗━┛┗┻┛┗━┛╹╺┻┛    ╹ ┗━┛╹"""

# Each is a key, a title, what it is for, and an action.
Entry = tuple[str, str, str, str]

_GAME_KEYS = "123456789"
_OTHER_ENTRIES: list[Entry] = [
    ("t", "Tutorial", "New here? Learn a game in a few guided turns.", "tutorials"),
    ("w", "Watch a model or bot", "See it reason, turn by turn.", "setup(True)"),
    ("c", "Custom game", "Choose the seed, the story and the stakes.", "setup(False)"),
    ("r", "Resume", "Go on with an unfinished session.", "past(True)"),
    ("s", "Past sessions", "Look back on how a game went.", "past(False)"),
    ("q", "Quit", "", "app.quit"),
]
# With more games than this, each gets one line.
_ROOMY_GAMES = 4

_GUIDE = """\
In these games a person or a language model takes the same seat: the same words, the same dice, the same score. \
Every answer is saved as you give it, with the time that it took, in {store}.

Choose with the arrows and Enter, with the key in front of an entry, or with the mouse. \
During a game, ? explains the board.

`squid-tui --help` lists the commands for running models and exporting tables."""


def _option(entry: Entry, between: str = "") -> Option:
    key, title, about, _ = entry
    name = one_line(title) + (between or " " * max(2, 24 - len(title)))
    return Option(Text.assemble((f" {key}  ", f"bold {GOLD}"), (name, "bold"), (one_line(about), MUTED)))


class _GameMenu(HotKeyScreen[None]):
    BINDINGS = [Binding(key, f"play({place})") for place, key in enumerate(_GAME_KEYS)]
    verb: ClassVar[str]
    motto: ClassVar[str]
    other_entries: ClassVar[list[Entry]] = []

    def __init__(self) -> None:
        super().__init__(classes="menu")
        self._games: list[Entry] = [
            (_GAME_KEYS[place : place + 1] or " ", f"{self.verb} {game.title}", game.tagline, f"play({place})")
            for place, game in enumerate(plugins().values())
        ]
        self.is_roomy = len(self._games) <= _ROOMY_GAMES

    def plan(self, game: AnyGame) -> Plan:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text.assemble((_LOGO, f"bold {PINK}"), "\n\n", ("○   △   □", f"bold {TEAL}")), id="logo")
            yield Static(self.motto, id="motto")
            games = [_option(entry, "\n    " * self.is_roomy) for entry in self._games]
            yield Center(OptionList(*games, *map(_option, self.other_entries)))

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.run_action([*self._games, *self.other_entries][event.option_index][3])

    def action_play(self, place: int) -> None:
        try:
            if place < len(self._games):
                self.post_message(PlanChosen(self.plan(GAMES[list(plugins())[place]])))
        except SquidError as error:
            self.notify(visible(str(error)), markup=False)


class TutorialMenu(_GameMenu):
    BINDINGS = [Binding("escape,q", "dismiss")]
    verb = "Learn"
    motto = "A few turns with hints. They are stored as practice, and count in no report."

    def plan(self, game: AnyGame) -> Plan:
        return board_type(game).tutorial().plan(game)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        yield KeyBar([("enter", "choose"), ("escape", "back")])


class HomeScreen(_GameMenu):
    BINDINGS = [*(Binding(key, action) for key, _, _, action in _OTHER_ENTRIES), Binding("question_mark,f1", "help")]
    verb = "Play"
    motto = "One seat, for a person or a model."
    other_entries = _OTHER_ENTRIES

    def __init__(self, store_path: Path) -> None:
        super().__init__()
        self._store_path = store_path

    def plan(self, game: AnyGame) -> Plan:
        return Plan.quick(game)

    def compose(self) -> ComposeResult:
        yield from super().compose()
        # A long list scrolls, and takes these entries out of sight.
        others = [] if self.is_roomy else [("t", "tutorial"), ("w", "watch"), ("r", "resume"), ("s", "past")]
        yield KeyBar([("enter", "choose"), *others, ("question_mark", "help"), ("q", "quit")])

    def action_tutorials(self) -> None:
        self.app.push_screen(TutorialMenu())

    def action_setup(self, to_watch: bool) -> None:
        self.app.push_screen(SetupScreen(to_watch))

    def action_past(self, unfinished_only: bool) -> None:
        self.app.push_screen(PastSessionsScreen(self._store_path, unfinished_only))

    def action_help(self) -> None:
        self.app.push_screen(help_page(Text(_GUIDE.format(store=self._store_path))))
