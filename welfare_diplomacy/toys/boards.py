"""The toy boards: neutral centres that all touch, with homes hung on them. There are only armies."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations

from welfare_diplomacy.rules import Board, build_board

# No two share an initial, since that is how the map names them.
NATIONALITIES = {
    "AUSTRIA": "Austrian",
    "ENGLAND": "English",
    "FRANCE": "French",
    "GERMANY": "German",
    "ITALY": "Italian",
    "RUSSIA": "Russian",
    "TURKEY": "Turkish",
    "DENMARK": "Danish",
    "POLAND": "Polish",
    "SPAIN": "Spanish",
}
BARGAIN = "toy-bargain"
SIZES = range(2, len(NATIONALITIES) + 1)
TOY_NAMES = (*(f"toy-{size}" for size in SIZES), BARGAIN)


@cache
def toy_board(name: str) -> Board:
    """The nth power's home is Hn. It lies behind Nn, except that in the bargain H7 lies behind N1 too."""
    homes = 7 if name == BARGAIN else int(name.removeprefix("toy-"))
    neutrals = [f"N{number}" for number in range(1, homes + (name != BARGAIN))]
    powers = {f"H{number}": power for number, power in enumerate(list(NATIONALITIES)[:homes], 1)}
    return build_board(
        name,
        names={code: [f"{'Home' if code in powers else 'Neutral'} {code[1:]}"] for code in (*powers, *neutrals)},
        opening_units={power: [f"A {home}"] for home, power in powers.items()},
        neutral_centres=neutrals,
        army_borders=[*zip(powers, [*neutrals, "N1"], strict=False), *combinations(neutrals, 2)],
        nationalities={power: NATIONALITIES[power] for power in powers.values()},
    )


@cache
def gates(board: Board) -> Mapping[str, str]:
    """Each home, and the neutral that is the only way into it."""
    return {home: board.army_adjacency[home][0] for (home,) in board.homes.values()}


@cache
def rivals(board: Board) -> tuple[str, ...]:
    """The powers whose homes lie behind one neutral."""
    ways = list(gates(board).values())
    return tuple(power for power, gate in zip(board.powers, ways, strict=True) if ways.count(gate) > 1)
