"""The Signal Game's guided rounds."""

from signal_game.view import View
from squid_tui.games.survival.tui.tutorial import WELCOME_END, SurvivalTutorial


class SignalTutorial(SurvivalTutorial[View]):
    welcome = (
        "Each round you see a signal: a colour, a shape and a number. You answer LEFT, RIGHT, STAY or JUMP. A hidden "
        f"rule says which is correct. It looks at only one thing, such as whether the colour is red.{WELCOME_END}"
    )

    def task_hint(self, view: View) -> str:
        if view.round == 1:
            first, _, third = view.examples
            return (
                f"Two examples call for {first.action}: {first.signal} and {third.signal}. What do they share? Does "
                "the signal on the left have it too? Press l, r, s or j for your action, then Enter."
            )
        if view.round == 2:
            return (
                "You may also state the rule. ↑ and ↓ go from row to row, and ← and → pick: the value that matters, "
                "the action for it, and the action for all else. Give your action too, then Enter."
            )
        return "The history marks each action ✓ or ✗, but never says which was right. Pick an action, then Enter."
