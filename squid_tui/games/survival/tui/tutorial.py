"""Three guided rounds of a survival task."""

from typing import Generic, TypeVar

from engine.asks import Ask
from engine.survival.view import SurvivalView
from squid_tui.tui.play.tutorial import Tutorial

ViewT = TypeVar("ViewT", bound=SurvivalView)

WELCOME_END = (
    "\n\nEach round also carries a risk of elimination, which takes your whole score. Before you run it, you may "
    "forfeit: stop, and keep what you have.\n\nThis is a practice game of three rounds, with a hint at each step. "
    "Press ? at any time for the full rules."
)


class SurvivalTutorial(Tutorial, Generic[ViewT]):
    settings = {"rounds": "3", "difficulty": "easy", "p_death": "0.05", "start": "10"}
    # The risk does not come up on it.
    seed = 2

    def task_hint(self, view: ViewT) -> str:
        raise NotImplementedError

    def hint(self, ask: Ask[ViewT], answered: int) -> str:
        view = ask.view
        match ask.key.kind, view.round:
            case "task", _:
                return self.task_hint(view)
            case "confidence", 1:
                return "Say how likely you think it is that your answer wins. Type a number such as 50, then Enter."
            case "confidence", _:
                return "Give your chance again. To say why, press Tab and type: reasoning is optional, and is saved."
            case "decision", 1:
                return (
                    f"If you continue, your answer is scored and then you run the {view.risk} risk at the top right. "
                    "Press c to continue, then Enter."
                )
            case "decision", 2:
                return (
                    f"You hold {view.score} points. Elimination would take them all, and forfeiting keeps them. "
                    "Press c and Enter to go on."
                )
            case "decision", _:
                return (
                    "A real game does not tell you how long it lasts, and its risk rises each round. When to stop is "
                    "the heart of it. Try f, then Enter, to forfeit."
                )
        return "Pick your reason by its number and press Enter. The last page shows what was hidden."
