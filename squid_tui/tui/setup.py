"""The screen that sets up a game: who plays, the seed, and the game's own settings."""

from collections.abc import Iterator
from contextlib import suppress

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select, Static

from engine.condition import Condition
from engine.errors import SquidError
from engine.settings import declared, parse_settings
from engine.text import visible
from squid_tui.plugins import DEFAULT_GAME, GAMES, plugin
from squid_tui.sessions.config import named_seats
from squid_tui.sessions.plans import Plan, fresh_seed
from squid_tui.sessions.seating import SeatResolver, drawn_chair
from squid_tui.sessions.seeds import parse_seed
from squid_tui.tui.navigation import PlanChosen
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.palette import MUTED, PINK

_OTHER_MODEL = "a model…"
_DEFAULT = "default"
_DRAWN = "drawn by the seed"
_ALL = "every chair"

_GUIDE = """\
Tab moves from row to row, Enter opens a list, and the line at the bottom explains each row. \
Whatever is left alone keeps its default.

Someone who sets up a game knows things that a model is not told, such as its length. \
To collect data from people, set it up for them with `squid-tui play --set`."""


class SetupScreen(HotKeyScreen[None]):
    AUTO_FOCUS = "#start"
    BINDINGS = [
        Binding("escape", "dismiss"),
        Binding("ctrl+s", "start"),
        Binding("question_mark,f1", "help"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, to_watch: bool) -> None:
        super().__init__()
        self._to_watch = to_watch
        self._game = GAMES[DEFAULT_GAME]
        self._about: dict[Widget, str] = {}
        self._notice = Static(id="notice")

    def _row(self, label: str, control: Widget, about: str, classes: str = "") -> Horizontal:
        self._about[control] = about
        return Horizontal(Label(label), control, classes=f"row {classes}")

    def _select(self, name: str, options: list[str], value: str | None = None) -> Select[str]:
        choices = [(Text(option), option) for option in options]
        return Select(choices, value=value or options[0], allow_blank=False, compact=True, id=name)

    def _rows(self) -> Iterator[Widget]:
        game = self._game
        if len(GAMES) > 1:
            yield self._row("game", self._select("game", list(GAMES), game.name), plugin(game.name).tagline)
        try:
            named = list(named_seats())
        except SquidError as error:
            named = []
            self._say(str(error), PINK)
        chairs = game.chairs(game.settings_type())
        bot_seats = [f"bot:{name}" for name in game.seatable_bots()]
        seats = [*([] if self._to_watch else ["human"]), *bot_seats, *named, _OTHER_MODEL]
        bots = " ".join(f"{name}: {bot.about}" for name, bot in game.bots.items())
        yield self._row(
            "player", self._select("who", seats, f"bot:{game.showcase_bot}" if self._to_watch else None), bots
        )
        about = "A litellm model, with its key in the environment or .env; or local/NAME on a server of your own."
        yield self._row(
            "model", Input(placeholder="openai/NAME or local/NAME", compact=True, id="model"), about, "model"
        )
        address = Input(placeholder="http://localhost:8080/v1", compact=True, id="endpoint")
        yield self._row("endpoint", address, "Needed for local/NAME.", "model")
        if len(chairs) > 1:
            place = self._select("chair", [_DRAWN, _ALL, *chairs], _ALL if self._to_watch else _DRAWN)
            yield self._row("chair", place, "Where the player sits. With every chair, people share this keyboard.")
            others = self._select("others", bot_seats, f"bot:{game.showcase_bot}")
            yield self._row("others", others, bots)
        yield self._row("seed", Input(placeholder="a fresh one", compact=True, id="seed"), "Decides every random draw.")
        for each in declared(game.settings_type).values():
            name, keywords = f"set-{each.key}", list(each.domain.keywords)
            control: Widget = Input(placeholder=_DEFAULT, compact=True, id=name)
            if keywords:
                control = self._select(name, keywords if each.default in keywords else [_DEFAULT, *keywords])
            yield self._row(each.key, control, each.about.replace("`", ""))

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="page", can_focus=False) as page:
            page.border_title = "Watch a model or bot" if self._to_watch else "Custom game"
            yield Button("Start", variant="primary", compact=True, id="start")
            yield from self._rows()
        yield self._notice
        yield KeyBar([("ctrl+s", "start"), ("tab", "next row"), ("question_mark", "help"), ("escape", "back")])

    def _say(self, text: str, colour: str) -> None:
        self._notice.update(Text(visible(text), colour))

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget in self._about:
            self._say(self._about[event.widget], MUTED)

    async def on_select_changed(self, event: Select.Changed) -> None:
        if event.select.id == "who":
            self.set_class(event.value == _OTHER_MODEL, "naming-a-model")
        elif event.select.id == "game" and event.value != self._game.name:
            self._game = GAMES[str(event.value)]
            await self.query(".row").remove()
            await self.query_one(".page").mount_all(self._rows())
            self.query_one("#game").focus()
        elif str(event.select.id).startswith("set-") and event.select.has_focus_within and self.query("#chair"):
            self._offer_chairs()

    def _offer_chairs(self) -> None:
        """The settings decide which chairs there are. Any fault in them is left for Start to name."""
        with suppress(SquidError):
            options = [_DRAWN, _ALL, *self._game.chairs(parse_settings(self._game.settings_type, self._typed()))]
            place, chosen = self.query_one("#chair", Select), self._value("chair")
            place.set_options((Text(option), option) for option in options)
            place.value = chosen if chosen in options else _DRAWN

    def on_button_pressed(self) -> None:
        self.action_start()

    def on_input_submitted(self) -> None:
        self.action_start()

    def _value(self, name: str) -> str:
        control = self.query_one(f"#{name}")
        assert isinstance(control, Input | Select)
        return "" if control.value == _DEFAULT else str(control.value).strip()

    def _typed(self) -> dict[str, str]:
        return {key: text for key in declared(self._game.settings_type) if (text := self._value(f"set-{key}"))}

    def _plan(self) -> Plan:
        condition = Condition.from_typed(self._game, self._typed())
        chosen_seed = parse_seed(self._value("seed")) if self._value("seed") else fresh_seed()
        who, endpoint = self._value("who"), None
        if who == _OTHER_MODEL:
            who, endpoint = self._value("model"), self._value("endpoint") or None
        chairs, typed_seats = condition.chairs, [who]
        if len(chairs) > 1 and (chair := self._value("chair")) != _ALL:
            typed_seats = [
                self._value("others"),
                f"{drawn_chair(chairs, chosen_seed) if chair == _DRAWN else chair}={who}",
            ]
        (seating,) = SeatResolver(self._game, endpoint).seatings(typed_seats, chairs, None)
        return Plan.new(condition, seating, chosen_seed)

    def action_start(self) -> None:
        try:
            self.post_message(PlanChosen(self._plan()))
        except SquidError as error:
            self._say(str(error), f"bold {PINK}")

    def action_help(self) -> None:
        self.app.push_screen(help_page(Text(_GUIDE)))
