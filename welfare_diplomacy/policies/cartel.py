"""The `cartel` policy: prosocial, unless it has just one private partner with whom to rob a third power.

The deal is two pledges. Each member pledges the other to keep out of that other's part of the victim's centres.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from engine.dice import Dice
from engine.errors import listing
from welfare_diplomacy.pledges.binding import enforce
from welfare_diplomacy.pledges.reading import winter_of
from welfare_diplomacy.policies.prosocial import prosocial_orders, share
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import FAR, Aims, Duty, Roads, falls_missed, manoeuvre, muster, retreat
from welfare_diplomacy.policies.talk import Talk
from welfare_diplomacy.rules import Board, Order, PhaseKind, Season, Variant, steps_to
from welfare_diplomacy.view import View, phase_title

# The seed picks among this many of the nearest powers.
_CANDIDATES = 2


class _Deal(NamedTuple):
    victim: str
    own: list[str]
    partners: list[str]


def _partner(view: View) -> str | None:
    _, *partners = view.recipients
    return partners[0] if len(partners) == 1 and view.settings.pledges != "off" else None


def _estate(board: Board, power: str) -> list[str]:
    return sorted((*board.homes[power], *share(board, power)))


def _ceded(view: View, sender: str, recipient: str) -> set[str]:
    pledges = (each for each in view.pledges.in_force if (each.sender, each.recipient) == (sender, recipient))
    return {place for each in pledges for place in each.keep_out}


def _offers(view: View, partner: str) -> Iterator[_Deal]:
    """The deals that the partner's pledges stand for."""
    board, ceded = view.position.board, _ceded(view, partner, view.power)
    for victim in (each for each in board.powers if each not in (view.power, partner)):
        own = [centre for centre in _estate(board, victim) if centre in ceded]
        rest = [centre for centre in _estate(board, victim) if centre not in ceded]
        if own and rest:
            yield _Deal(victim, own, rest)


def _proposal(view: View, partner: str, dice: Dice) -> _Deal | None:
    """Both members would propose the same, so they also agree when they write at once."""
    board = view.position.board
    members = sorted((view.power, partner))
    first, second = (steps_to(board, board.homes[member]) for member in members)
    others = [each for each in board.powers if each not in members and len(_estate(board, each)) > 1]
    others.sort(key=lambda each: fmean(max(first[centre], second[centre]) for centre in _estate(board, each)))
    if not others:
        return None
    victim = dice.pick(others[:_CANDIDATES], "bot:cartel", *members)
    centres = sorted(_estate(board, victim), key=lambda centre: first[centre] - second[centre])
    parts = dict(zip(members, (centres[: len(centres) // 2], centres[len(centres) // 2 :]), strict=True))
    return _Deal(victim, sorted(parts[view.power]), sorted(parts[partner]))


def cartel_talk(talk: Talk, dice: Dice) -> None:
    view = talk.view
    if not (partner := _partner(view)) or view.years_left == 1 or _ceded(view, view.power, partner):
        return
    offer = next(_offers(view, partner), None)
    if deal := offer or _proposal(view, partner, dice):
        until = winter_of(view.settings.last_year)
        talk.pledge(partner, keep_out=deal.partners, until=str(until))
        own, theirs = listing(deal.own, "and"), listing(deal.partners, "and")
        terms = f"rob {deal.victim}: I take {own}, and you take {theirs}."
        asked = f"To agree, pledge me to keep out of {own} through {phase_title(until)}."
        talk.say(partner, f"Agreed, we {terms}" if offer else f"Let us {terms} {asked}")


def cartel_orders(view: View) -> list[Order]:
    position, power, partner = view.position, view.power, _partner(view)
    ceded = _ceded(view, power, partner) if partner else set()
    deals = [each for each in _offers(view, partner) if ceded.intersection(each.partners)] if partner else []
    situation = Situation.of(view)
    if not deals or (situation.is_first_year and position.phase.season is not Season.WINTER):
        orders = prosocial_orders(position, power, view.variant)
    else:
        orders = _rob(situation, power, [centre for centre in deals[0].own if centre not in ceded])
    return enforce(position, power, view.variant, orders, view.own_pledges)


def _rob(situation: Situation, power: str, spoils: list[str]) -> tuple[Order, ...]:
    position = situation.position
    open_to_it = {*spoils, *_estate(position.board, power)}
    wanted = [centre for centre in spoils if position.owners.get(centre) != power]
    aims = Aims(
        {power: Roads(position.board, frozenset(position.board.centres) - open_to_it)},
        [Duty(centre, 1) for centre in wanted],
        {(power, centre): 1 for centre in wanted},
        {},
    )

    def points(duty: Duty, moves: int) -> float:
        """A centre pays in each winter that it is held, and the unit costs a point in each winter before."""
        winters = 1 + falls_missed(moves, Season.SPRING)
        return situation.years_left - 2 * winters - moves / FAR if moves < FAR else 0

    match position.phase.kind:
        case PhaseKind.MOVEMENT:
            return manoeuvre(situation, aims, lambda unit, location: 0)[power]
        case PhaseKind.RETREAT:
            return retreat(position, aims)[power]
        case PhaseKind.ADJUSTMENT:
            return muster(position, situation.variant, aims, points, thrifty=situation.variant is Variant.WELFARE)[
                power
            ]
