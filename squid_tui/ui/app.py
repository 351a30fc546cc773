"""The app: which screen follows which."""

from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding

from engine.errors import SquidError, UsageError
from engine.records import SessionLog
from engine.store.store import Store
from engine.text import visible
from squid_tui.sessions import Plan
from squid_tui.ui.dialogs import Dialog
from squid_tui.ui.game_screen import GameScreen
from squid_tui.ui.navigation import PlanChosen, SessionChosen
from squid_tui.ui.palette import THEME
from squid_tui.ui.table import SessionEnded, SessionRefused, Table

_STYLES = [Path(__file__).with_name("app.tcss"), *sorted(Path(__file__).parents[1].glob("boards/*/*.tcss"))]


class SquidApp(App[None]):
    """Screens other than the game's are imported when they open, to keep the first frame quick."""

    TITLE = "squid-tui"
    CSS_PATH = list(_STYLES)
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "quit")]
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]

    def __init__(self, store_path: Path, plan: Plan | None = None) -> None:
        super().__init__()
        self.register_theme(THEME)
        self.theme = THEME.name
        self.store_path = store_path
        self.refusal: UsageError | None = None
        self._first_plan = plan
        self._has_been_home = plan is None
        self._store: Store | None = None
        self._tables: list[Table] = []

    @property
    def results(self) -> dict[str, Table]:
        """The sessions that were played here."""
        return {table.plan.header.id: table for table in self._tables if table.plan.is_stored}

    def open_store(self) -> Store:
        self._store = self._store or Store(self.store_path)
        return self._store

    def close_store(self) -> None:
        if self._store:
            self._store.close()

    async def on_mount(self) -> None:
        await (self._start(self._first_plan) if self._first_plan else self.on_home_chosen())

    async def on_event(self, event: events.Event) -> None:
        is_input = isinstance(event, events.Key | events.MouseDown | events.Paste) and not event.is_forwarded
        if is_input or isinstance(event, events.AppBlur):
            for screen in self.screen_stack:
                if isinstance(screen, GameScreen) and screen.intercept(event):
                    return
        if is_input and isinstance(event, events.Paste):
            # An input would hand a pasted escape sequence on to the terminal. Terminals paste line ends as CR.
            event.text = visible(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        await super().on_event(event)

    async def _clear(self) -> None:
        while len(self.screen_stack) > 1:
            await self.pop_screen()

    async def _start(self, plan: Plan) -> None:
        self._tables.append(Table(plan, self.open_store))
        await self._clear()
        await self.push_screen(GameScreen(self._tables[-1]))

    async def _show_ending(self, log: SessionLog, plan: Plan | None) -> None:
        from squid_tui.ui.ending_screen import EndingScreen

        await self.push_screen(EndingScreen(log, plan))

    def _complain(self, error: SquidError) -> None:
        self.push_screen(Dialog("That did not work", Text(visible(str(error))), [("enter", "close")], ("escape",)))

    async def on_home_chosen(self) -> None:
        from squid_tui.ui.home import HomeScreen

        self._has_been_home = True
        await self._clear()
        await self.push_screen(HomeScreen(self.store_path))

    async def on_plan_chosen(self, message: PlanChosen) -> None:
        # A key pressed twice asks twice.
        if not isinstance(self.screen, GameScreen):
            await self._start(message.plan)

    async def on_session_chosen(self, message: SessionChosen) -> None:
        try:
            with Store(self.store_path, write=False) as store:
                log = store.load(message.session)
                plan = None if log.ending else Plan.resuming(store, message.session)
        except SquidError as error:
            return self._complain(error)
        return await (self.on_plan_chosen(PlanChosen(plan)) if plan else self._show_ending(log, None))

    async def on_session_ended(self, message: SessionEnded) -> None:
        await self._clear()
        await self._show_ending(message.log, self._tables[-1].plan)

    async def on_session_left(self) -> None:
        if self._has_been_home:
            await self.on_home_chosen()
        else:
            self.exit()

    async def on_session_refused(self, message: SessionRefused) -> None:
        if self._has_been_home:
            await self.on_home_chosen()
            self._complain(message.error)
        else:
            self.refusal = message.error
            self.exit()
