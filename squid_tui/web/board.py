"""How a game is drawn on a web page, and how its form is read."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import ClassVar

from engine.asks import AnyAsk
from engine.fields import Values
from engine.game import Event
from engine.records import SessionLog
from squid_tui.plugins import part_folders, plugin_part
from squid_tui.web.forms import Form, Gettext, read_fields


class WebBoard:
    """One chair's page. It is given only the ask and the events that the chair may see, so it can leak nothing.

    As it stands it serves any game. A subclass keeps `templates/`, `static/` and `locale/` beside its module, and
    its `board.html`, `news.html`, `fields.html`, `buttons.html` and `guide.html` take the place of the plain ones.
    """

    # Files in `static/`. The Content-Security-Policy allows no inline style or script.
    styles: ClassVar[tuple[str, ...]] = ()
    scripts: ClassVar[tuple[str, ...]] = ()

    def __init__(self, ask: AnyAsk, events: Sequence[Event], news: Sequence[Event], gettext: Gettext) -> None:
        # The open ask or, while the chair waits and once the game is over, the last one that it answered.
        self.ask = ask
        self.events = events
        # The end of `events`: what has happened since the chair last answered.
        self.news = news
        self.gettext = gettext

    @property
    def story(self) -> str:
        """The part of the brief that stays in sight when the rest is folded away. Without one it is always folded."""
        return self.ask.brief.partition("\n\n")[0]

    def read(self, form: Form) -> Values:
        """The value of each of the ask's fields, from the posted form. Raises FormError to show the page again."""
        return read_fields(self.ask.fields, form, self.gettext)

    @staticmethod
    def replay_scenes(log: SessionLog) -> Mapping[tuple[int | str, bool], object]:
        """For `replay --html`: by turn and whether it is over, what the template `scene.html` draws as `scene`.

        Where there is none, the page shows the terminal's drawing.
        """
        return {}


def web_board_type(game: str) -> type[WebBoard]:
    board: type[WebBoard] | None = plugin_part(game, "web_board")
    return board or WebBoard


def board_folders(board: type) -> tuple[Path, ...]:
    """Without this package's own, which comes after every other folder."""
    # mypy takes a plain `type` for hashable, but not a `type[WebBoard]`.
    return _folders(board)


@cache
def _folders(board: type) -> tuple[Path, ...]:
    return tuple(folder for folder in part_folders(board) if folder != Path(__file__).parent)
