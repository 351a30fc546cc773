"""The warden's addition to the guardian's rules: nobody may end with more Welfare Points than its share would pay."""

from collections.abc import Mapping

from welfare_diplomacy.policies.guardian.titles import can_return, quota
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import FAR, Roads
from welfare_diplomacy.rules import Variant
from welfare_diplomacy.rules.options import buildable


def forfeits(situation: Situation, title: Mapping[str, str]) -> dict[str, str]:
    """The centres that powers who are ahead must give up, each to the nearest power that is behind."""
    position, board = situation.position, situation.position.board
    if not situation.fines or situation.variant is not Variant.WELFARE:
        return {}
    # What each may still earn.
    due = {power: quota(board, power) * situation.years - position.welfare_points[power] for power in board.powers}
    behind = [p for p in board.powers if due[p] > quota(board, p) * situation.years_left and can_return(position, p)]

    def moves(power: str, centre: str) -> int:
        # A centre that it has seized already is nearest of all, so that a fine stays where it fell.
        if position.owners.get(centre) == power:
            return 0
        homes = (home for home in board.homes[power] if position.owners.get(home) == power)
        return min((Roads(board).moves(u).get(centre, FAR) for h in homes for u in buildable(board, h)), default=FAR)

    fined: dict[str, str] = {}
    for power in board.powers:
        if behind and (allowed := max(0, due[power]) // situation.years_left) < quota(board, power):
            own = [centre for centre, rightful in title.items() if rightful == power]
            claims = sorted(min((moves(other, centre), centre, other) for other in behind) for centre in own)
            fined |= {centre: other for _, centre, other in claims[: max(0, len(own) - allowed)]}
    return fined
