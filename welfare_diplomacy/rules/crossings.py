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
        doubtful = set()
        for army in undecided:
            fleets = plan.convoys[army]
            afloat = {sea for sea in fleets if not _dislodged(plan, sea, perhaps_cut, surely_cut)}
            safe = {sea for sea in fleets if not _dislodged(plan, sea, surely_cut, perhaps_cut)}
            if not plan.chain(army, afloat):
                stranded.add(army)
            elif not plan.chain(army, safe):
                doubtful.add(army)
        if doubtful == undecided:
            # Each of these waits on a landing, and a landing cuts one support, so bears on one convoy.
            # They therefore wait in rings, with no bystander among them, and Szykman's rule fails them all.
            return stranded | doubtful
        undecided = doubtful
    return stranded


def _dislodged(plan: Intentions, sea: str, cut_for_attacker: Collection[str], cut_for_rest: Collection[str]) -> bool:
    attackers = plan.entrants.get(sea, ())
    return any(
        plan.strength_against(attacker, sea, cut_for_attacker)
        > max(plan.strength(other, cut_for_rest) for other in (sea, *attackers) if other != attacker)
        for attacker in attackers
    )
