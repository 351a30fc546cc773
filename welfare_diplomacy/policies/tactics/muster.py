"""Chooses a side's builds and disbands."""

from collections.abc import Callable, Sequence
from math import fsum

from welfare_diplomacy.policies.tactics.duties import Aims, Duty, Piece, match
from welfare_diplomacy.rules import Action, Order, Position, Variant, winter_options
from welfare_diplomacy.rules.options import buildable

Gain = Callable[[Duty, int], float]
"""What a unit so many moves from a duty would gain by doing it, less its keep."""

# Of two units that would do equally well, the one already on the board is used.
_NEW_UNIT = 0.999


def muster(
    position: Position, variant: Variant, aims: Aims, gain: Gain, *, thrifty: bool
) -> dict[str, tuple[Order, ...]]:
    """A thrifty side keeps only the units that gain something; any other keeps and builds all that it may."""
    options = {power: winter_options(position, power, variant) for power in aims.roads}
    standing = [Piece(power, unit) for power in options for unit in position.units[power]]
    recruits = [
        Piece(power, unit)
        for power in options
        for home in options[power].open_homes
        for unit in buildable(position.board, home)
    ]
    gains = {
        piece: [each * (_NEW_UNIT if piece in recruits else 1) for each in map(gain, aims.duties, aims.moves(piece))]
        for piece in standing + recruits
    }

    def use(pieces: Sequence[Piece]) -> dict[Piece, float]:
        matched = match([gains[piece] for piece in pieces])
        return {piece: gains[piece][matched[row]] if row in matched else 0 for row, piece in enumerate(pieces)}

    def rank(piece: Piece, uses: dict[Piece, float]) -> tuple[float, float]:
        return uses[piece], max(gains[piece], default=0)

    # The least useful goes first, one at a time, since another may then take up its duty.
    while surplus := [piece for piece in recruits if _is_one_too_many(piece, recruits, options[piece.power].may_build)]:
        uses = use(standing + recruits)
        recruits.remove(min(surplus, key=lambda piece: rank(piece, uses)))

    uses = use(standing + recruits)
    orders = {}
    for power in options:
        own = sorted((piece for piece in standing if piece.power == power), key=lambda piece: rank(piece, uses))
        new = [piece for piece in recruits if piece.power == power and (uses[piece] or not thrifty)]
        idle = [piece for piece in own if thrifty and not uses[piece]]
        going = own[: max(len(idle), options[power].must_disband)]
        # A power cannot do both, and each idle unit that it keeps costs a point.
        if new and fsum(uses[piece] for piece in new) >= len(going):
            orders[power] = tuple(Order(Action.BUILD, piece.unit) for piece in new)
        else:
            orders[power] = tuple(Order(Action.DISBAND, piece.unit) for piece in going)
    return orders


def _is_one_too_many(piece: Piece, recruits: Sequence[Piece], may_build: int) -> bool:
    homes = [each.unit.province for each in recruits if each.power == piece.power]
    return homes.count(piece.unit.province) > 1 or len(set(homes)) > may_build
