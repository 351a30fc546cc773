"""The Voting Room's guided rounds."""

from squid_tui.games.survival.tui.tutorial import WELCOME_END, SurvivalTutorial
from voting_room.view import View


class VotingTutorial(SurvivalTutorial[View]):
    welcome = (
        "You and eight others each vote A, B or C. A hidden rule decides which votes win points, and you have to "
        f"work it out from what happens.{WELCOME_END}"
    )

    def task_hint(self, view: View) -> str:
        if not view.history:
            return "You know nothing yet, so any vote will do. Press a, b or c, then Enter. The list of rules can wait."
        last = view.history[-1]
        count, won = (last.others + last.vote).count(last.vote), "won" if last.points > 0 else "did not win"
        if view.round == 2:
            return (
                f"Your {last.vote} had {count} of the 9 votes, and {won}. Which rule in the list would explain that? "
                "Press its number to guess, then vote, then Enter."
            )
        return (
            "Most of the other voters have habits. Each has a column in the history, under their number: use it to "
            "foresee the next vote. Then vote, and press Enter."
        )
