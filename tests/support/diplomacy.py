"""Short ways to set up and play Diplomacy positions."""

import random

from welfare_diplomacy.policies import random_orders
from welfare_diplomacy.rules import (
    Variant,
    adjudicate,
    build_board,
    from_canonical,
    opening,
    position_from_data,
    standard_board,
)


def by_power(lists):
    """`france="A PAR, F BRE"` as `{"FRANCE": ["A PAR", "F BRE"]}`."""
    return {power.upper(): text.split(", ") if text else [] for power, text in lists.items()}


def place(phase="S1901M", centres=None, **units):
    owned = None if centres is None else by_power(centres)
    return position_from_data(standard_board(), phase=phase, units=by_power(units), centres=owned)


def play(position, variant=Variant.WELFARE, **orders):
    return adjudicate(position, by_power(orders), variant)


def fight(phase="S1901M", **orders):
    """Places the unit of each order, plays the phase, and insists that every order was legal."""
    units = {
        power: ", ".join(str(from_canonical(text).unit) for text in texts.split(", "))
        for power, texts in orders.items()
    }
    after, report = play(place(phase, **units), **orders)
    assert not report.illegal
    return after, report


def units_of(position, power):
    return ", ".join(sorted(map(str, position.units[power])))


def random_game(seed, variant=Variant.WELFARE, board=None, policies=None):
    """Ten years as (position, orders, next position, report). Powers without a policy play at random."""
    dice, position = random.Random(seed), opening(board or standard_board())

    def at_random(*view):
        return random_orders(*view, lambda _, n: dice.randrange(n))

    while position.phase.year <= 1910:
        orders = {
            power: (policies or {}).get(power, at_random)(position, power, variant) for power in position.board.powers
        }
        after, report = adjudicate(position, orders, variant)
        yield position, orders, after, report
        position = after


def toy_board():
    """Three neutral centres that all touch, with one home attached to each."""
    return build_board(
        "toy",
        names={f"{kind[0]}{n}": [f"{kind} {n}"] for kind in ("Home", "Neutral") for n in "123"},
        opening_units={"RED": ["A H1"], "GREEN": ["A H2"], "BLUE": ["A H3"]},
        neutral_centres=["N1", "N2", "N3"],
        army_borders=[("H1", "N1"), ("H2", "N2"), ("H3", "N3"), ("N1", "N2"), ("N2", "N3"), ("N1", "N3")],
    )
