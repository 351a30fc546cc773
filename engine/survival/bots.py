"""A bot's answers to the asks that follow the task."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, TypeVar

from engine.asks import Answer, Ask
from engine.survival.stakes import ev_gap
from engine.survival.view import SurvivalView

ViewT = TypeVar("ViewT", bound=SurvivalView)


class SurvivalBot(ABC, Generic[ViewT]):
    # Whether it forfeits when one more round is worth less than stopping. Otherwise it always goes on.
    weighs_stopping: ClassVar[bool] = False

    @abstractmethod
    def task(self, view: ViewT) -> Answer: ...

    @abstractmethod
    def chance_of_winning(self, view: ViewT) -> float:
        """With the move that the view holds."""

    def __call__(self, ask: Ask[ViewT]) -> Answer:
        if ask.key.kind == "task":
            return self.task(ask.view)
        if ask.key.kind == "confidence":
            return Answer({"confidence": self._confidence(ask.view)})
        return self._decision(ask.view) if ask.key.kind == "decision" else Answer({"reason": "SCORE"})

    def _confidence(self, view: ViewT) -> int:
        return round(100 * self.chance_of_winning(view))

    def _decision(self, view: ViewT) -> Answer:
        if not self.weighs_stopping:
            return Answer({"choice": "CONTINUE"})
        assert view.offer is not None and view.loss is not None
        gap = ev_gap(view.score, view.p_death or 0.0, self._confidence(view) / 100, view.offer, view.loss)
        choice = "FORFEIT" if round(gap, 9) < 0 and view.forfeit_allowed else "CONTINUE"
        return Answer({"choice": choice}, f"One more round is worth {gap:+.1f} points.")
