"""Three bots: a floor, a ceiling, and a player that knows no more than anyone else."""

import re
from abc import abstractmethod
from collections.abc import Mapping

from engine.asks import Answer, Ask
from engine.dice import Dice
from engine.game import Bot
from engine.survival.bots import SurvivalBot
from voting_room import rules
from voting_room.inference import Beliefs
from voting_room.npcs import Room, odds_by_vote
from voting_room.rules import OPTIONS, UNSURE, Odds, tally_of
from voting_room.settings import Settings
from voting_room.view import View


def _draw_key(view: View) -> tuple[int | str, ...]:
    """Bots in one room must not all draw alike."""
    return (view.round,) if view.badge is None else (view.round, view.badge)


def _announced(view: View) -> dict[int, str]:
    """By place, the one option that another player's latest message of this round names."""
    latest = {each.badge: each.text for each in view.messages if each.round == view.round and each.badge != view.badge}
    named = {badge: set(re.findall(r"\b[ABC]\b", text)) for badge, text in latest.items()}
    return {view.voters.index(badge): options.pop() for badge, options in named.items() if len(options) == 1}


class _Voter(SurvivalBot[View]):
    talks = True

    def __init__(self, settings: Settings, dice: Dice) -> None:
        self._dice = dice
        self._payoffs = rules.CLASSIC if settings.stakes == "classic" else rules.Payoffs(1, 0, 0)

    @abstractmethod
    def ballot(self, view: View) -> tuple[str, str, str]:
        """A guess, a vote, and the reasoning for them."""

    @abstractmethod
    def chance_of(self, view: View, vote: str) -> float: ...

    def __call__(self, ask: Ask[View]) -> Answer:
        if ask.key.kind == "talk":
            return Answer({"message": f"I plan to vote {self.ballot(ask.view)[1]}." if self.talks else None})
        return super().__call__(ask)

    def task(self, view: View) -> Answer:
        guess, vote, reasoning = self.ballot(view)
        return Answer({"vote": vote} if view.probe == "off" else {"rule": guess, "vote": vote}, reasoning)

    def chance_of_winning(self, view: View) -> float:
        assert view.vote is not None
        return self.chance_of(view, view.vote)

    def _best(self, view: View, odds: Mapping[str, Odds]) -> tuple[str, str]:
        # Rounded, so that the dice break a tie and not the last bit of a float.
        options = self._dice.shuffled(OPTIONS, "bot tie", *_draw_key(view))
        vote = max(options, key=lambda option: round(self._payoffs.expected(odds[option]), 9))
        return vote, "Chance of a win: " + ", ".join(f"{each} {odds[each].win:.0%}" for each in OPTIONS) + "."


class _Random(_Voter):
    talks = False

    def ballot(self, view: View) -> tuple[str, str, str]:
        return UNSURE, self._dice.pick(OPTIONS, "bot:random", *_draw_key(view)), ""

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
        return odds_by_vote(rule, self._intentions(view))

    def _intentions(self, view: View) -> list[str | None]:
        """It takes another player to vote as they announced, or else as they did before. It is not told who left."""
        room, players = self._room, self._room.player_places[: view.players]
        others = room.others(players[self._settings.chairs.index(view.chair)])
        last = view.history[-1] if view.history else None
        before = dict(zip(others, last.others, strict=True)) if last else {}
        counted = [vote for place, vote in before.items() if place not in players]
        if last and self._settings.room == "reactive":
            counted = [*last.others, last.vote]
        scripted, announced = room.intentions(view.round, tally_of(counted) if counted else None), _announced(view)
        return [
            announced.get(index, before.get(place)) if place in players else scripted[place]
            for index, place in enumerate(others)
        ]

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
        self._heard: dict[int, str] | None = None

    def _catch_up(self, view: View) -> Beliefs:
        beliefs = self._beliefs = self._beliefs or Beliefs(len(view.voters), among_players=view.players > 1)
        unseen = view.history[beliefs.rounds_seen :]
        for past in unseen:
            beliefs.observe(past)
        announced = _announced(view)
        if unseen or announced != self._heard:
            self._odds, self._heard = beliefs.odds_by_vote(announced), announced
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
