"""What guardians want: every centre in its rightful owner's hands, and a watch on each outlaw's unit."""

from collections.abc import Iterator
from math import fsum

from welfare_diplomacy.policies.guardian.titles import can_return
from welfare_diplomacy.policies.guardian.verdict import judge
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import Aims, Duty, Roads, threat
from welfare_diplomacy.rules import PhaseKind, Unit

# Worth is counted in centres. A home is also a place to build.
_HOME = 1.3
# Taking a stolen centre for its owner stops the thief's income, but the owner must still come for it.
_IN_TRUST = 0.7
# So a centre that is held in trust is less urgent than one that a thief holds.
_FROM_A_TRUSTEE = 0.5
# One unit shadows each of an outlaw's. None would be cheaper, but would leave a thief nearly unpunished.
_SHADOW = 0.6
_GUARD = 0.6


def guardian_aims(situation: Situation, side: tuple[str, ...]) -> Aims:
    position, verdict = situation.position, judge(situation)
    board, titles = position.board, verdict.titles
    outlaws = [power for power in verdict.outlaws if power not in side]
    foes = [unit for power in outlaws for unit in position.units[power]]
    duties, prizes, stakes = [], {}, {}
    # Closed to each power is every centre that it has no business in, so no guardian ever looks like a thief.
    closed = {power: set(board.centres) for power in side}

    for centre in board.centres:
        owner, rightful = position.owners.get(centre), titles.get(centre)
        worth = _HOME if board.provinces[centre].home else 1
        is_orphan = rightful is not None and not can_return(position, rightful)
        is_claimed = rightful != owner and rightful in side and not is_orphan
        if owner in side and (owner == rightful or is_orphan or outlaws):
            closed[owner].discard(centre)
            stakes[centre] = worth
        elif owner in side:
            # Held in trust, and peace has come: make way.
            prizes[owner, centre] = -worth
        if rightful and is_claimed:
            closed[rightful].discard(centre)
            prizes[rightful, centre] = worth * (_FROM_A_TRUSTEE if owner and owner not in outlaws else 1)
            duties.append(Duty(centre, prizes[rightful, centre], powers=(rightful,)))
        if owner in outlaws and owner != rightful and (is_claimed or is_orphan):
            # From a disarmed thief, only a power that would not become the richer of the two.
            trustees = [p for p in side if p != rightful and (foes or verdict.profits[p] + 1 < verdict.profits[owner])]
            for power in trustees:
                closed[power].discard(centre)
                prizes[power, centre] = worth * _IN_TRUST
            if is_orphan:
                duties.append(Duty(centre, worth * _IN_TRUST, powers=tuple(trustees)))

    duties += [Duty(centre, _GUARD) for centre in situation.guarded]
    duties += _watches(situation, foes, [centre for centre in board.centres if titles.get(centre) in side], stakes)
    return Aims({power: Roads(board, frozenset(closed[power])) for power in side}, duties, prizes, stakes)


def _watches(situation: Situation, foes: list[Unit], due: list[str], held: dict[str, float]) -> Iterator[Duty]:
    board = situation.position.board
    for unit in foes:
        if any(threat(board, unit, centre) for centre in due):
            yield Duty(unit.province, _SHADOW, beside=True)
    # Threatened centres draw the units that there are, but none is raised for them.
    if situation.position.phase.kind is not PhaseKind.ADJUSTMENT:
        for centre in held:
            if danger := fsum(threat(board, unit, centre) for unit in foes):
                yield Duty(centre, _GUARD * min(1, danger), beside=True)
