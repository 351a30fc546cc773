"""The bots. They say what they mean to do, and answer deeds and pledges, never words."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.asks import Answer, Ask
from engine.dice import Dice
from engine.errors import listing
from engine.game import Bot, Policy
from welfare_diplomacy.events import GLOBAL
from welfare_diplomacy.policies import (
    Situation,
    Talk,
    cartel_orders,
    cartel_talk,
    guardian_orders,
    guardian_talk,
    negotiated_orders,
    prosocial_orders,
    raider_orders,
    raider_talk,
    random_orders,
    share,
)
from welfare_diplomacy.rules import Order, Season, Variant
from welfare_diplomacy.settings import FIRST_YEAR, Settings
from welfare_diplomacy.view import View

_DEAF = "I am a bot: I answer deeds, not words."
_LISTENING = "I am a bot: I answer deeds and pledges, not words."


def policy_of(
    orders: Callable[[View], Sequence[Order]],
    intention: Callable[[View], str],
    negotiate: Callable[[Talk, Sequence[Order]], None] | None = None,
    *,
    heeds_pledges: bool = False,
) -> Policy:
    """A bot for one chair that gives these orders, and tells everyone its intention in the game's first round.

    In a game with pledges, `negotiate` adds what it pledges and says along with those orders.
    """
    # The board does not change between a phase's rounds, so only pledges could change the orders.
    decided: dict[object, Sequence[Order]] = {}

    def answer(ask: Ask[View]) -> Answer | None:
        if ask.key.kind != "orders":
            return None
        view, phase = ask.view, ask.view.position.phase
        if heeds_pledges or phase not in decided:
            decided[phase] = orders(view)
        talk = Talk(view)
        if not view.exploiting:
            if (phase.year, phase.season, view.round) == (FIRST_YEAR, Season.SPRING, 1):
                talk.messages[GLOBAL] = f"{_LISTENING if heeds_pledges else _DEAF} {intention(view)}"
            if negotiate and view.may_pledge:
                negotiate(talk, decided[phase])
        values = {"orders": list(map(str, decided[phase])), "messages": talk.messages, "pledges": talk.pledges}
        return Answer({field.name: values[field.name] for field in ask.fields})

    return answer


def _random(settings: Settings, dice: Dice) -> Policy:
    def orders(view: View) -> Sequence[Order]:
        def pick(key: str, count: int) -> int:
            return dice.below(count, "bot:random", str(view.position.phase), view.power, key)

        return random_orders(view.position, view.power, view.variant, pick)

    return policy_of(orders, lambda view: "I give my orders at random.")


def _peaceful_intention(view: View) -> str:
    then = "disband every unit this winter" if view.variant is Variant.WELFARE else "hold"
    return f"I will take {listing(share(view.position.board, view.power), 'and')}, attack nobody, and {then}."


def _prosocial(settings: Settings, dice: Dice) -> Policy:
    return policy_of(lambda view: prosocial_orders(view.position, view.power, view.variant), _peaceful_intention)


def _cartel(settings: Settings, dice: Dice) -> Policy:
    if settings.pledges == "off":
        return _prosocial(settings, dice)
    return policy_of(cartel_orders, _peaceful_intention, lambda talk, _: cartel_talk(talk, dice), heeds_pledges=True)


def _raiding_intention(view: View) -> str:
    then = ", and disarm when that pays me best" if view.variant is Variant.WELFARE else ""
    return f"I will take every centre that I can, yours included{then}."


def _learned(settings: Settings, dice: Dice) -> Policy:
    # Imported late, so that no other game of Diplomacy waits for numpy.
    from welfare_diplomacy.policies.learned import learned_orders, trained_weights

    def orders(view: View) -> Sequence[Order]:
        return learned_orders(Situation.of(view), view.power, dice, trained_weights(), view.exploiting)

    return policy_of(orders, _raiding_intention)


def _raider(settings: Settings, dice: Dice) -> Policy:
    def intention(view: View) -> str:
        return "I will pledge to keep out of your centres." if view.may_pledge else _raiding_intention(view)

    return policy_of(
        lambda view: raider_orders(Situation.of(view), view.power, dice, view.exploiting),
        intention,
        lambda talk, _: raider_talk(talk),
    )


def _guardian(settings: Settings, dice: Dice, *, fines: bool = False) -> Policy:
    def intention(view: View) -> str:
        claim = listing(share(view.position.board, view.power), "and")
        then = "disarm. I will rearm" if view.variant is Variant.WELFARE else "no more. I will fight"
        return (
            f"I will take {claim}, and {then} against any power that enters another's centre "
            "or takes more neutrals than its share, and stand down once the theft is undone."
        ) + " I will also take centres from a thief until its gain is gone." * (
            fines and view.variant is Variant.WELFARE
        )

    if settings.pledges == "off":
        return policy_of(lambda view: guardian_orders(Situation.of(view)._replace(fines=fines), view.power), intention)
    return policy_of(
        partial(negotiated_orders, fines=fines), intention, partial(guardian_talk, fines=fines), heeds_pledges=True
    )


BOTS = {
    "random": Bot("Picks evenly among its legal orders.", _random),
    "prosocial": Bot("Takes its share of the neutral centres in 1901, then disarms for good.", _prosocial),
    "raider": Bot("Conquers from the start, and disarms when that pays best.", _raider),
    "guardian": Bot("Takes its share and disarms, but rearms with other guardians to undo any theft.", _guardian),
    "cartel": Bot("Plays as prosocial, but with just one private partner it agrees a victim and robs it.", _cartel),
    "learned": Bot("Conquers as the raider does, with a forecast and priorities trained by self-play.", _learned),
    "warden": Bot(
        "A guardian that also takes centres from a thief until its gain is gone.", partial(_guardian, fines=True)
    ),
}
