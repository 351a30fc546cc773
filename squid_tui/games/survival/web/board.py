"""The page of a survival task. A task adds the templates task.html, which draws `scene.task`, and history.html."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from engine.asks import AnyAsk
from engine.game import Event
from engine.survival.events import RiskRolled, SurvivalTurn
from engine.survival.view import SurvivalView, Terms, as_percent
from engine.survival.wording import FRAMING
from squid_tui.web.board import WebBoard
from squid_tui.web.forms import Gettext

TurnT = TypeVar("TurnT", bound=SurvivalTurn)


class Scene(NamedTuple):
    round: int
    score: int
    terms: Terms
    # None where the framing has no risk.
    p_death: float | None
    task: object

    @property
    def risk(self) -> str | None:
        return None if self.p_death is None else as_percent(self.p_death)


class SurvivalWebBoard(WebBoard):
    # The event that grades a round. It has `round`, `points` and `score`.
    result_type: type[Event]

    def __init__(self, ask: AnyAsk, events: Sequence[Event], news: Sequence[Event], gettext: Gettext) -> None:
        super().__init__(ask, events, news, gettext)
        self.result: Any = next((each for each in reversed(news) if isinstance(each, self.result_type)), None)
        self.roll = next((each for each in reversed(news) if isinstance(each, RiskRolled)), None)

    @property
    def story(self) -> str:
        """The framing, which stays in sight when the rest of the brief is folded."""
        ask = self.ask
        framing = ask.wording.render(FRAMING, ask.view)
        return framing if ask.brief.startswith(framing) else ask.brief.partition("\n\n")[0]

    def task(self) -> object:
        raise NotImplementedError

    @cached_property
    def scene(self) -> Scene:
        view: SurvivalView = self.ask.view
        # While the chair waits, and at the end, the result is newer than the view.
        score = 0 if self.roll and self.roll.struck else self.result.score if self.result else view.score
        return Scene(view.round, score, view.terms, view.p_death, self.task())


def scenes_of(
    turns: Iterable[TurnT], terms: Terms, has_risk: bool, task: Callable[[TurnT, bool], object]
) -> dict[tuple[int | str, bool], object]:
    """A replay's scenes. `task` is given a round, and whether it is over."""
    return {
        (each.turn, is_over): Scene(each.turn, score, terms, each.p_death if has_risk else None, task(each, is_over))
        for each in turns
        for is_over, score in ((False, each.score_before), (True, each.score_after))
    }
