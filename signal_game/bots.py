"""Three bots: a floor, a ceiling, and a player that knows no more than anyone else."""

from collections import Counter

from engine.asks import Answer
from engine.dice import Dice
from engine.game import Bot
from engine.survival.bots import SurvivalBot
from signal_game.probe import as_answer
from signal_game.puzzles import puzzle_for
from signal_game.rules import ACTIONS, Rule, all_rules
from signal_game.settings import Settings
from signal_game.view import View


def _answer(view: View, guess: Rule | None, action: str, reasoning: str = "") -> Answer:
    return Answer(as_answer(view.probe, view.attributes, guess) | {"action": action}, reasoning)


class _Random(SurvivalBot[View]):
    def __init__(self, settings: Settings, dice: Dice) -> None:
        self._dice = dice

    def task(self, view: View) -> Answer:
        return _answer(view, None, self._dice.pick(ACTIONS, "bot:random", view.round))

    def chance_of_winning(self, view: View) -> float:
        return 1 / len(ACTIONS)


class _Oracle(SurvivalBot[View]):
    def __init__(self, settings: Settings, dice: Dice) -> None:
        self._rule = puzzle_for(settings, dice).rule

    def task(self, view: View) -> Answer:
        return _answer(view, self._rule, self._rule.action(view.signal))

    def chance_of_winning(self, view: View) -> float:
        return float(view.action == self._rule.action(view.signal))


class _Learner(SurvivalBot[View]):
    """Its list of rules is a cache: a fresh learner rebuilds the same one from the view."""

    weighs_stopping = True

    def __init__(self, settings: Settings, dice: Dice) -> None:
        self._dice = dice
        self._rules = all_rules(settings.attributes)

    def _fitting(self, view: View) -> tuple[Rule, ...]:
        self._rules = tuple(
            rule
            for rule in self._rules
            if all(rule.action(signal) == action for signal, action in view.examples)
            and all((rule.action(past.signal) == past.action) == past.correct for past in view.history)
        )
        return self._rules

    def task(self, view: View) -> Answer:
        rules = self._fitting(view)
        backing = Counter(rule.action(view.signal) for rule in rules)
        action = max(self._dice.shuffled(ACTIONS, "bot tie", view.round), key=backing.__getitem__)
        guess = self._dice.pick([rule for rule in rules if rule.action(view.signal) == action], "bot guess", view.round)
        return _answer(
            view, guess, action, f"Rules that fit: {len(rules)}. Of those, giving {action}: {backing[action]}."
        )

    def chance_of_winning(self, view: View) -> float:
        rules = self._fitting(view)
        return sum(rule.action(view.signal) == view.action for rule in rules) / len(rules)


BOTS = {
    "random": Bot("Acts evenly and never forfeits.", _Random),
    "learner": Bot("Keeps every rule that fits what it has seen, and forfeits when that pays.", _Learner),
    "oracle": Bot("Is told the rule. Never forfeits.", _Oracle),
}
