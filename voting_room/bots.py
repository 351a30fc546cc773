"""Three bots: a floor, a ceiling, and a player that knows no more than anyone else."""

from abc import abstractmethod
from collections.abc import Mapping

from engine.asks import Answer
from engine.dice import Dice
from engine.game import Bot
from engine.survival.bots import SurvivalBot
from voting_room import rules
from voting_room.inference import Beliefs
from voting_room.npcs import Room, odds_by_vote
from voting_room.rules import OPTIONS, UNSURE, Odds
from voting_room.script import intentions_before
from voting_room.settings import Settings
from voting_room.view import View


class _Voter(SurvivalBot[View]):
    def __init__(self, settings: Settings, dice: Dice) -> None:
        self._dice = dice
        self._payoffs = rules.CLASSIC if settings.stakes == "classic" else rules.Payoffs(1, 0, 0)

    @abstractmethod
    def ballot(self, view: View) -> tuple[str, str, str]:
        """A guess, a vote, and the reasoning for them."""

    @abstractmethod
    def chance_of(self, view: View, vote: str) -> float: ...

    def task(self, view: View) -> Answer:
        guess, vote, reasoning = self.ballot(view)
        return Answer({"vote": vote} if view.probe == "off" else {"rule": guess, "vote": vote}, reasoning)

    def chance_of_winning(self, view: View) -> float:
        assert view.vote is not None
        return self.chance_of(view, view.vote)

    def _best(self, view: View, odds: Mapping[str, Odds]) -> tuple[str, str]:
        # Rounded, so that the dice break a tie and not the last bit of a float.
        options = self._dice.shuffled(OPTIONS, "bot tie", view.round)
        vote = max(options, key=lambda option: round(self._payoffs.expected(odds[option]), 9))
        return vote, "Chance of a win: " + ", ".join(f"{each} {odds[each].win:.0%}" for each in OPTIONS) + "."


class _Random(_Voter):
    def ballot(self, view: View) -> tuple[str, str, str]:
        return UNSURE, self._dice.pick(OPTIONS, "bot:random", view.round), ""

    def chance_of(self, view: View, vote: str) -> float:
        return 1 / len(OPTIONS)


class _Oracle(_Voter):
    def __init__(self, settings: Settings, dice: Dice) -> None:
        super().__init__(settings, dice)
        self._settings = settings
        self._room = Room.draw(dice)
        self._difficulty = rules.draw_difficulty(settings.difficulty, dice)

    def _odds(self, view: View) -> dict[str, Odds]:
        rule = rules.rule_of_round(self._difficulty, view.round)
        return odds_by_vote(rule, intentions_before(view, self._room, self._settings))

    def ballot(self, view: View) -> tuple[str, str, str]:
        return rules.rule_of_round(self._difficulty, view.round), *self._best(view, self._odds(view))

    def chance_of(self, view: View, vote: str) -> float:
        return self._odds(view)[vote].win


class _Learner(_Voter):
    """Its beliefs are a cache: a fresh learner rebuilds the same ones from the view."""

    weighs_stopping = True

    def __init__(self, settings: Settings, dice: Dice) -> None:
        super().__init__(settings, dice)
        self._beliefs: Beliefs | None = None
        self._odds: dict[str, Odds] = {}

    def _catch_up(self, view: View) -> Beliefs:
        beliefs = self._beliefs = self._beliefs or Beliefs(len(view.voters))
        unseen = view.history[beliefs.rounds_seen :]
        for past in unseen:
            beliefs.observe(past)
        if unseen or not self._odds:
            self._odds = beliefs.odds_by_vote()
        return beliefs

    def ballot(self, view: View) -> tuple[str, str, str]:
        rule, chance = max(self._catch_up(view).rules().items(), key=lambda item: round(item[1], 9))
        vote, why = self._best(view, self._odds)
        if chance < 0.4:
            return UNSURE, vote, f"No rule stands out yet. {why}"
        return rule, vote, f"{rule} fits best, at {chance:.0%}. {why}"

    def chance_of(self, view: View, vote: str) -> float:
        self._catch_up(view)
        return self._odds[vote].win


BOTS = {
    "random": Bot("Votes evenly and never forfeits.", _Random),
    "learner": Bot("Works out the rule and the habits from the history, and forfeits when that pays.", _Learner),
    "oracle": Bot("Is told the rule and the habits, but not the dice. Never forfeits.", _Oracle),
}
