"""Decides which convoys fail.

This can be settled before any other battle. A convoying fleet stands still, so its fate turns only on the
supports given in its sea, and the only doubt about those is whether a convoyed army arrives to cut them.
"""

from collections.abc import Collection

from welfare_diplomacy.rules.intentions import Intentions


def stranded_armies(plan: Intentions) -> set[str]:
    """The armies whose chain is missing, broken, or caught in a paradox."""
    stranded = {army for army, fleets in plan.convoys.items() if not plan.chain(army, fleets)}
    undecided = plan.convoys.keys() - stranded
    while undecided:
        surely_cut = plan.cut_by(plan.moves.keys() - stranded - undecided)
        perhaps_cut = surely_cut | plan.cut_by(undecided)
        doubtful_fleets = {}
        for army in undecided:
            fleets = plan.convoys[army]
            afloat = {sea for sea in fleets if not _dislodged(plan, sea, perhaps_cut, surely_cut)}
            safe = {sea for sea in fleets if not _dislodged(plan, sea, surely_cut, perhaps_cut)}
            if not (chain := plan.chain(army, afloat)):
                stranded.add(army)
            elif not plan.chain(army, safe):
                doubtful_fleets[army] = chain - safe
        if len(doubtful_fleets) == len(undecided):
            stranded |= _paradox(plan, doubtful_fleets, surely_cut)
        undecided = doubtful_fleets.keys() - stranded
    return stranded


def _dislodged(
    plan: Intentions, sea: str, cut_for_attacker: Collection[str], cut_for_rest: Collection[str]
) -> bool:
    attackers = plan.entrants.get(sea, ())
    return any(
        plan.strength_against(attacker, sea, cut_for_attacker)
        > max(plan.strength(other, cut_for_rest) for other in (sea, *attackers) if other != attacker)
        for attacker in attackers
    )


def _paradox(plan: Intentions, doubtful_fleets: dict[str, frozenset[str]], surely_cut: set[str]) -> set[str]:
    """The armies that wait only on each other. Szykman's rule fails these, not those that wait on them."""
    waits_on = {
        army: {
            other
            for other in doubtful_fleets
            if any(plan.aims[victim] in fleets for victim in plan.cut_by([other]) - surely_cut)
        }
        for army, fleets in doubtful_fleets.items()
    }
    for middle in waits_on:
        for awaited in waits_on.values():
            if middle in awaited:
                awaited |= waits_on[middle]
    return {army for army, awaited in waits_on.items() if all(army in waits_on[other] for other in awaited)}
