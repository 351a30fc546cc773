"""Two sessions in sight at once: both scores, and for a spectator both boards."""

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widget import Widget

from squid_tui.sessions.plans import Plan
from squid_tui.tui.play.animator import Animator
from squid_tui.tui.play.board import Animation
from squid_tui.tui.play.controller import SessionController, SessionEnded, TwinAwaited
from squid_tui.tui.play.game_screen import MIN_WIDTH, GameScreen
from squid_tui.tui.play.pair import ScoresChanged, TwinNews, TwinRevealed
from squid_tui.tui.play.presenter import Presenter
from squid_tui.tui.widgets.answer_text import seat_in_words
from squid_tui.tui.widgets.palette import BLUE, INK, MUTED


class ScoreLine(Widget):
    def __init__(self, *plans: Plan) -> None:
        super().__init__()
        self._names = [
            "you" if plan.people else seat_in_words(plan.header.player, plan.header.player_kind) for plan in plans
        ]
        self.scores = ("", "")
        # The place of the board that is in sight, where only one of two is.
        self.marked: int | None = None

    def render(self) -> Text:
        half, line = self.size.width // 2, Text(no_wrap=True)
        for place, (name, score, colour) in enumerate(zip(self._names, self.scores, (INK, BLUE), strict=True)):
            figure = Text.assemble((": ", MUTED), (score, f"bold {colour}"), " ") if score else Text(" ")
            side = Text.assemble("► " if place == self.marked else " ", (name, colour))
            side.truncate(max(4, half - figure.cell_len), overflow="ellipsis")
            line += side + figure + Text(" " * (half - side.cell_len - figure.cell_len))
        return line


class PairScreen(GameScreen):
    BINDINGS = [Binding("tab", "other_board")]

    def __init__(self, controller: SessionController) -> None:
        super().__init__(controller)
        assert self.plan.twin
        self._twin = None if self.plan.people else Presenter(self, self.plan.twin)
        self._scores = ScoreLine(self.plan, self.plan.twin)
        self._place_in_sight = 0
        self.add_class("beside")
        if self._twin:
            # Each of two boards is laid out as in a window of half the width.
            self.HORIZONTAL_BREAKPOINTS = [
                (0, "-narrow"),
                (120, "-wide"),
                (2 * MIN_WIDTH, "-narrow"),
                (240, "-wide"),
            ]

    @property
    def animators(self) -> list[Animator]:
        return [self.animator, *([self._twin.animator] if self._twin else [])]

    @property
    def _has_room_for_both(self) -> bool:
        return self.app.size.width >= 2 * MIN_WIDTH

    def compose_boards(self) -> ComposeResult:
        yield self._scores
        yield Horizontal(self.board, *([self._twin.board] if self._twin else []), id="boards")

    def _key_hints(self) -> list[tuple[str, str]]:
        if self.animator.is_held("twin"):
            return [("space", "go on")]
        return super()._key_hints() + [("tab", "other board")] * bool(self._twin and not self._has_room_for_both)

    def on_resize(self, event: events.Resize) -> None:
        self._show_board(self._place_in_sight)

    def _show_board(self, chosen: int) -> None:
        if self._twin:
            self._place_in_sight = chosen
            for place, board in enumerate((self.board, self._twin.board)):
                board.display = self._has_room_for_both or place == chosen
            self._scores.marked = None if self._has_room_for_both else chosen
            self._scores.refresh()
            self._show_keys()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "other_board" or bool(self._twin)

    def action_other_board(self) -> None:
        self._show_board(1 - self._place_in_sight)

    def is_browsing(self, key: str | None) -> bool:
        return key == "tab" or super().is_browsing(key)

    def on_twin_news(self, message: TwinNews) -> None:
        if self._twin:
            self._twin.take(message.news)

    def on_scores_changed(self, message: ScoresChanged) -> None:
        self._after_both(self._show_scores(message))

    def _show_scores(self, message: ScoresChanged) -> Animation:
        self._scores.scores = message.leader, message.twin
        self._scores.refresh()
        yield 0

    def _after_both(self, animation: Animation) -> None:
        """The boards animate at their own pace, and neither's result is told before it is shown."""

        def pass_on(twin: Presenter) -> Animation:
            twin.animator.add(animation)
            yield 0

        self.animator.add(pass_on(self._twin) if self._twin else animation)

    def on_twin_awaited(self, message: TwinAwaited) -> None:
        if self._twin:
            message.prevent_default()
            self.animator.add(self._turn_to_twin())

    def _turn_to_twin(self) -> Animation:
        self._show_board(1)
        yield 0

    def on_session_ended(self, message: SessionEnded) -> None:
        message.stop().prevent_default()
        self._after_both(self._pass_on(SessionEnded(message.log)))

    def on_twin_revealed(self, message: TwinRevealed) -> None:
        self.animator.add(self._reveal(message))

    def _reveal(self, message: TwinRevealed) -> Animation:
        """In the place of the form, which is not needed until the person goes on."""
        self.board.show_form()
        self.board.answer_panel.show_card(message.title, message.words)
        self.animator.hold("twin", True)
        self._show_keys()
        yield 0

    def action_pause(self) -> None:
        if self.animator.is_held("twin"):
            self.animator.hold("twin", False)
        else:
            super().action_pause()
