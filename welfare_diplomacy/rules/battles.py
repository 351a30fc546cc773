"""Decides which supports are cut and which moves succeed."""

from welfare_diplomacy.rules.crossings import stranded_armies
from welfare_diplomacy.rules.intentions import Intentions


class Battles:
    def __init__(self, plan: Intentions) -> None:
        self._plan = plan
        self.stranded = stranded_armies(plan)
        arriving = [mover for mover in plan.moves if mover not in self.stranded]

        self.cut = plan.cut_by(arriving)
        # An attack from where a support is aimed cuts it only by dislodging. The supports in that fight are
        # aimed at a unit that stands still, so none of them is itself in doubt.
        self.cut |= {
            supporter
            for supporter, aim in plan.aims.items()
            if plan.moves.get(aim) == supporter and aim not in self.stranded and self._wins(aim, vacated=False)
        }

        self.moved = self._successful(arriving)
        self.dislodged_by = {
            target: mover
            for mover in self.moved
            if (target := plan.moves[mover]) in plan.power_at and target not in self.moved
        }

    def was_standoff(self, empty_province: str) -> bool:
        """A failed convoy makes no standoff, and nor does the loser of a head-to-head battle."""
        return any(
            mover not in self.stranded and not self._head_to_head(mover)
            for mover in self._plan.entrants.get(empty_province, ())
        )

    def _successful(self, arriving: list[str]) -> set[str]:
        plan = self._plan
        moved = set()
        followers = []
        for mover in arriving:
            target = plan.moves[mover]
            if self._wins(mover, vacated=target not in plan.power_at):
                moved.add(mover)
            elif target in plan.moves and not self._head_to_head(mover) and self._wins(mover, vacated=True):
                followers.append(mover)
        # A follower gets in if the occupant gets out. Assuming that all do, and striking out those who wait
        # on a failure, leaves circular moves standing.
        moved.update(followers)
        while blocked := [mover for mover in followers if mover in moved and plan.moves[mover] not in moved]:
            moved.difference_update(blocked)
        return moved

    def _wins(self, mover: str, *, vacated: bool) -> bool:
        plan, cut = self._plan, self.cut
        target = plan.moves[mover]
        if vacated:
            attack = plan.strength(mover, cut)
        else:
            attack = plan.strength_against(mover, target, cut)
            # The supports of a unit that tried to leave defend it only against the unit it went for.
            defended = target not in plan.moves or self._head_to_head(mover)
            if attack <= (plan.strength(target, cut) if defended else 1):
                return False
        for rival in plan.entrants[target]:
            if rival == mover or rival in self.stranded or (vacated and self._head_to_head(rival)):
                continue
            if plan.strength(rival, cut) >= attack:
                return False
        return True

    def _head_to_head(self, mover: str) -> bool:
        plan = self._plan
        target = plan.moves[mover]
        return plan.moves.get(target) == mover and mover not in plan.convoys and target not in plan.convoys
