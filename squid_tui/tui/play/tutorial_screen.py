"""The game's screen, under a hint for each ask."""

from rich.text import Text
from textual.app import ComposeResult

from engine.asks import AnyAsk
from squid_tui.tui.play.controller import SessionController
from squid_tui.tui.play.game_screen import GameScreen
from squid_tui.tui.widgets.dialogs import Caption


class TutorialScreen(GameScreen):
    def __init__(self, controller: SessionController) -> None:
        super().__init__(controller)
        self._tutorial = type(self.board).tutorial()
        self._caption = Caption("A practice game, with hints. It counts in no report.")
        self._answered = 0
        self.add_class("captioned")

    def compose_boards(self) -> ComposeResult:
        yield from (self._caption, self.board)

    def opening_words(self, ask: AnyAsk) -> str:
        return self._tutorial.welcome or ask.brief

    def _show(self, ask: AnyAsk) -> None:
        super()._show(ask)
        self._caption.update(Text(self._tutorial.hint(ask, self._answered)))
        self._answered += 1
