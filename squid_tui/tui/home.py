"""The home screen."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Center, Vertical
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from engine.condition import Condition
from squid_tui.plugins import GAMES, plugins
from squid_tui.sessions.plans import Plan, fresh_seed
from squid_tui.sessions.seating import SeatResolver
from squid_tui.tui.navigation import PlanChosen
from squid_tui.tui.past_sessions import PastSessionsScreen
from squid_tui.tui.setup import SetupScreen
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL

_LOGO = """\
┏━┓┏━┓╻ ╻╻╺┳┓   ╺┳╸╻ ╻╻
┗━┓┃┓┃┃ ┃┃ ┃┃╺━╸ ┃ ┃ ┃┃
┗━┛┗┻┛┗━┛╹╺┻┛    ╹ ┗━┛╹"""

_MENU = [
    *(
        (str(place), f"Play {game.title}", game.tagline, f"play('{name}')")
        for place, (name, game) in enumerate(plugins().items(), 1)
    ),
    ("w", "Watch a model or bot", "See it reason, turn by turn.", "setup(True)"),
    ("c", "Custom game", "Choose the seed, the story and the stakes.", "setup(False)"),
    ("r", "Resume", "Go on with an unfinished session.", "past(True)"),
    ("s", "Past sessions", "Look back on how a game went.", "past(False)"),
    ("q", "Quit", "", "app.quit"),
]

_GUIDE = """\
In these games a person or a language model takes the same seat: the same words, the same dice, the same score. \
Every answer is saved as you give it, with the time that it took, in {store}.

Choose with the arrows and Enter, with the key in front of an entry, or with the mouse. \
During a game, ? explains the board.

`squid-tui --help` lists the commands for running models and exporting tables."""


class HomeScreen(HotKeyScreen[None]):
    BINDINGS = [*(Binding(key, action) for key, _, _, action in _MENU), Binding("question_mark,f1", "help")]

    def __init__(self, store_path: Path) -> None:
        super().__init__()
        self._store_path = store_path

    def compose(self) -> ComposeResult:
        with Vertical():
            yield Static(Text.assemble((_LOGO, f"bold {PINK}"), "\n\n", ("○   △   □", f"bold {TEAL}")), id="logo")
            yield Static("One seat, for a person or a model.", id="motto")
            entries = [
                Option(Text.assemble((f" {key}  ", f"bold {GOLD}"), (title, "bold"), (f"\n    {about}", MUTED)))
                for key, title, about, _ in _MENU
            ]
            yield Center(OptionList(*entries))
        yield KeyBar([("enter", "choose"), ("question_mark", "help"), ("q", "quit")])

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(_MENU[event.option_index][3])

    def action_play(self, name: str) -> None:
        condition = Condition.from_typed(GAMES[name], GAMES[name].quick_settings)
        seed = fresh_seed()
        seating = SeatResolver(condition.game).default_seating(condition.chairs, seed)
        self.post_message(PlanChosen(Plan.new(condition, seating, seed)))

    def action_setup(self, to_watch: bool) -> None:
        self.app.push_screen(SetupScreen(to_watch))

    def action_past(self, unfinished_only: bool) -> None:
        self.app.push_screen(PastSessionsScreen(self._store_path, unfinished_only))

    def action_help(self) -> None:
        self.app.push_screen(help_page(Text(_GUIDE.format(store=self._store_path))))
