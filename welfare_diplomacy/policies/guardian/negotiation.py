"""The guardian in a game with pledges: it gives its word, keeps it, and acts on the word of others."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.errors import listing
from welfare_diplomacy.events import GLOBAL, Pledge
from welfare_diplomacy.pledges.binding import enforce
from welfare_diplomacy.pledges.breaches import breach_in
from welfare_diplomacy.pledges.reading import winter_of
from welfare_diplomacy.policies.guardian.campaign import guardian_orders, plan
from welfare_diplomacy.policies.guardian.verdict import judge
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.talk import Talk
from welfare_diplomacy.rules import Action, Order, Phase, PhaseKind, Season, Unit, Variant, preview_winter, province_of
from welfare_diplomacy.view import View, phase_title, terms_in_words

# Of one phase's breaches, so that the message stays short.
_MOST_NAMED = 3


class _Breach(NamedTuple):
    pledge: Pledge
    phase: str
    deed: str


class _Menace(NamedTuple):
    """A unit that stands outside its own power's centres, and next to some of the guardian's."""

    power: str
    unit: Unit
    centres: tuple[str, ...]
    # What its power has pledged that makes a guard needless.
    assurances: tuple[Pledge, ...]


def _breaches(view: View) -> list[_Breach]:
    """Those in the recent orders. Where none is announced, it judges the pledges that it has seen."""
    if view.settings.pledges == "public":
        return [_Breach(each.pledge, each.phase, each.deed) for each in view.pledges.breaches]
    since = Phase.parse(view.recent[0].phase).year if view.recent else 0
    current = [each for each in view.pledges.history if Phase.parse(each.until).year >= since]
    return [
        _Breach(each, past.phase, deed) for each in current for past in view.recent if (deed := breach_in(past, each))
    ]


def _next_fall(view: View) -> Phase:
    return Phase(view.position.phase.year + 1, Season.FALL, PhaseKind.MOVEMENT)


def _menaces(view: View) -> Iterator[_Menace]:
    """Against the coming year. A guard is raised in winter, and stays at its post until the next."""
    position = view.position
    if view.variant is not Variant.WELFARE:
        # Units cost nothing there, so it keeps them all anyway.
        return
    for province, power in position.power_at.items():
        unit = position.unit_at[province]
        centres = tuple(each for each in position.centres[view.power] if each in position.board.reach[unit])
        if centres and power not in (view.power, position.owners.get(province)):
            pledged = [each for each in view.pledges.in_force if each.sender == power]
            lasting = [each for each in pledged if Phase.parse(each.until).rank >= _next_fall(view).rank]
            covering = tuple(each for each in lasting if set(each.keep_out).intersection(centres))
            if not set(centres) <= {place for each in covering for place in each.keep_out}:
                covering = tuple(each for each in pledged if each.units_at_most == 0 or each.order == f"{unit} D")
            yield _Menace(power, unit, centres, covering)


def _situations(view: View, breaches: Sequence[_Breach], fines: bool) -> tuple[Situation, Situation]:
    """As every guardian sees it, and with the breaches that only this one can know of."""

    def with_breakers(some: Sequence[_Breach]) -> Situation:
        return Situation.of(view)._replace(breakers=tuple(sorted({each.pledge.sender for each in some})), fines=fines)

    is_announced = view.settings.pledges == "public"
    common = [each for each in breaches if is_announced or each.pledge.recipient == GLOBAL]
    return with_breakers(common), with_breakers(breaches)


def negotiated_orders(view: View, *, fines: bool = False) -> list[Order]:
    common, own = _situations(view, _breaches(view), fines)
    guarded = sorted({centre for each in _menaces(view) if not each.assurances for centre in each.centres})
    is_opening = own.is_first_year and view.position.phase.kind is PhaseKind.MOVEMENT
    if judge(common).outlaws or is_opening or not (own.breakers or guarded):
        orders = guardian_orders(common, view.power)
    else:
        # The other guardians know nothing of this, so it cannot count on them.
        orders = plan(own._replace(guarded=tuple(guarded)), (view.power,))[view.power]
    return enforce(view.position, view.power, view.variant, orders, view.own_pledges)


def guardian_talk(talk: Talk, orders: Sequence[Order], *, fines: bool = False) -> None:
    view, breaches = talk.view, _breaches(talk.view)
    outlaws = judge(_situations(view, breaches, fines)[1]).outlaws
    deeds: dict[tuple[str, str], list[str]] = {}
    for pledge, phase, deed in breaches:
        deeds.setdefault((pledge.sender, phase), []).append(f"your pledge to {terms_in_words(pledge)} ({deed})")
    for (breaker, phase), broken in deeds.items():
        talk.say(
            breaker,
            f"In {phase_title(phase)} you broke {listing(broken[:_MOST_NAMED], 'and')}. I treat that as a theft: "
            "for three phases I trust no pledge of yours, and a guardian will arm against your units nearby.",
        )
    answered = set() if outlaws else _answer_menaces(talk)
    breakers = {breaker for breaker, _ in deeds}
    for pledge in view.pledges.in_force:
        if pledge.recipient == view.power and pledge not in answered and pledge.sender not in breakers:
            _answer_pledge(talk, pledge, orders, outlaws)
    if not outlaws:
        _pledge_own_plan(talk, orders)


def _answer_menaces(talk: Talk) -> set[Pledge]:
    """Returns the pledges that it has thereby answered. It warns in the fall, since winter may have one round."""
    view, position = talk.view, talk.view.position
    answered: set[Pledge] = set()
    if view.years_left == 1 or position.phase.season is Season.SPRING:
        return answered
    for power, unit, centres, assurances in _menaces(view):
        places = listing(centres, "and")
        is_passing = position.phase.season is Season.FALL and (
            (unit.province in position.board.centres and unit.province not in position.owners)
            or any((each.order or "").startswith(f"{unit} -") for each in view.pledges.in_force)
        )
        if assurances:
            terms = listing(map(terms_in_words, assurances), "and")
            talk.say(power, f"You have pledged to {terms}, so I will keep no guard in {places} against your {unit}.")
            answered.update(assurances)
        elif not is_passing:
            talk.say(
                power,
                f"Your {unit} is next to {places}. If it winters there I will keep a guard, "
                f"unless you pledge to keep out of {places} through {phase_title(_next_fall(view))}.",
            )
    return answered


def _answer_pledge(talk: Talk, pledge: Pledge, orders: Sequence[Order], outlaws: Sequence[str]) -> None:
    view, now = talk.view, talk.view.position.phase
    if pledge.sender in outlaws:
        if pledge.phase == str(now):
            talk.say(pledge.sender, f"You broke the peace, so I distrust your pledge to {terms_in_words(pledge)}.")
        return
    # It may have to fight for any centre, and for no other province does it bind itself beyond a year.
    until = min(Phase.parse(pledge.until), winter_of(now.year + (now.season is Season.WINTER)), key=lambda p: p.rank)
    needed = {*view.position.board.centres, *(province_of(each.destination) for each in orders if each.destination)}
    given = {place for each in view.own_pledges for place in each.keep_out}
    shared = [place for place in pledge.keep_out if place not in needed]
    can_match = not outlaws and until.rank >= now.rank + (now.season is Season.WINTER)
    if can_match and (places := [place for place in shared if place not in given]):
        talk.pledge(pledge.sender, keep_out=places, until=str(until))
        terms = f"keep out of {' '.join(places)} through {phase_title(until)}"
        talk.say(pledge.sender, f"I take your word, and in return I {terms}.")
    elif not (shared and given.issuperset(shared)):
        talk.say(pledge.sender, f"I have your pledge to {terms_in_words(pledge)}, and will hold you to it.")


def _pledge_own_plan(talk: Talk, orders: Sequence[Order]) -> None:
    """Only in peace: an outlaw is not told where the blow will fall."""
    view = talk.view
    if view.position.phase.kind is PhaseKind.MOVEMENT:
        for order in orders:
            if order.action is Action.MOVE:
                talk.pledge(GLOBAL, order=str(order))
    else:
        units = preview_winter(view.position, view.power, orders, view.variant).units
        talk.pledge(GLOBAL, units_at_most=len(units))
