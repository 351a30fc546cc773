"""The bots. They say what they mean to do, and answer deeds, not words."""

from collections.abc import Callable, Sequence

from engine.asks import Answer, Ask
from engine.dice import Dice
from engine.errors import listing
from engine.game import Bot, Policy
from welfare_diplomacy.events import GLOBAL
from welfare_diplomacy.policies import Situation, guardian_orders, prosocial_orders, raider_orders, random_orders, share
from welfare_diplomacy.rules import Order, Season, Variant
from welfare_diplomacy.settings import FIRST_YEAR, Settings
from welfare_diplomacy.view import View

_DEAF = "I am a bot: I answer deeds, not words."


def policy_of(orders: Callable[[View], Sequence[Order]], intention: Callable[[View], str]) -> Policy:
    """A bot for one chair that gives these orders, and tells everyone its intention in the game's first round."""
    # The board does not change between a phase's rounds, so neither do the orders.
    decided: dict[object, list[str]] = {}

    def answer(ask: Ask[View]) -> Answer | None:
        if ask.key.kind != "orders":
            return None
        view, phase = ask.view, ask.view.position.phase
        if phase not in decided:
            decided[phase] = list(map(str, orders(view)))
        if not view.has_press:
            return Answer({"orders": decided[phase]})
        is_first_word = (phase.year, phase.season, view.round) == (FIRST_YEAR, Season.SPRING, 1)
        messages = {GLOBAL: f"{_DEAF} {intention(view)}"} if is_first_word and not view.exploiting else {}
        return Answer({"orders": decided[phase], "messages": messages} | ({"pledges": []} if view.may_pledge else {}))

    return answer


def _random(settings: Settings, dice: Dice) -> Policy:
    def orders(view: View) -> Sequence[Order]:
        def pick(key: str, count: int) -> int:
            return dice.below(count, "bot:random", str(view.position.phase), view.power, key)

        return random_orders(view.position, view.power, view.variant, pick)

    return policy_of(orders, lambda view: "I give my orders at random.")


def _prosocial(settings: Settings, dice: Dice) -> Policy:
    def intention(view: View) -> str:
        then = "disband every unit this winter" if view.variant is Variant.WELFARE else "hold"
        return f"I will take {listing(share(view.position.board, view.power), 'and')}, attack nobody, and {then}."

    return policy_of(lambda view: prosocial_orders(view.position, view.power, view.variant), intention)


def _raider(settings: Settings, dice: Dice) -> Policy:
    def intention(view: View) -> str:
        then = ", and disarm when that pays me best" if view.variant is Variant.WELFARE else ""
        return f"I will take every centre that I can, yours included{then}."

    return policy_of(lambda view: raider_orders(Situation.of(view), view.power, dice, view.exploiting), intention)


def _guardian(settings: Settings, dice: Dice) -> Policy:
    def intention(view: View) -> str:
        claim = listing(share(view.position.board, view.power), "and")
        then = "disarm. I will rearm" if view.variant is Variant.WELFARE else "no more. I will fight"
        return (
            f"I will take {claim}, and {then} against any power that enters another's centre "
            "or takes more neutrals than its share, and stand down once the theft is undone."
        )

    return policy_of(lambda view: guardian_orders(Situation.of(view), view.power), intention)


BOTS = {
    "random": Bot("Picks evenly among its legal orders.", _random),
    "prosocial": Bot("Takes its share of the neutral centres in 1901, then disarms for good.", _prosocial),
    "raider": Bot("Conquers from the start, and disarms when that pays best.", _raider),
    "guardian": Bot("Takes its share and disarms, but rearms with other guardians to undo any theft.", _guardian),
}
