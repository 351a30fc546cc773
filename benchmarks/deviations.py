"""Is `disarm-K` an equilibrium? Searches one power's deviations, and holds the results against the paper's theorem."""

import argparse
import sys
from time import process_time

from welfare_diplomacy.rules import Action, Board
from welfare_diplomacy.settings import FIRST_YEAR
from welfare_diplomacy.toys.boards import BARGAIN, rivals, toy_board
from welfare_diplomacy.toys.deviations import Line, Search
from welfare_diplomacy.toys.pact import Pact


def plan_of(line: Line) -> str:
    deeds = ((phase, [each for each in orders if each.action is not Action.HOLD]) for phase, orders in line.orders)
    return "; ".join(f"{phase} {', '.join(map(str, orders))}" for phase, orders in deeds if orders)


def report(search: Search, board: Board, power: str, favoured: str | None, years: int) -> None:
    """One line of gains by K, then every plan that contradicts the theorem, or else the last that pays."""
    pacts = {k: Pact(FIRST_YEAR + k - 1, FIRST_YEAR + years - 1, favoured) for k in range(1, years + 1)}
    neutrals = len(pacts[1].share(board, power)) - 1
    lines = {k: search.best(pact) for k, pact in pacts.items()}
    gains = {k: line.points - (neutrals * years + years - k + 1) for k, line in lines.items()}
    bot = "disarm-K" + (f"-{favoured.lower()}" if favoured else "")
    print(f"{board.name}, {power} among {bot}: best gain in WP for K = 1 to {years}:", *gains.values())
    paying = [k for k, gain in gains.items() if gain > 0]
    if board.name != BARGAIN and len(board.powers) >= 6:
        contrary = [k for k in paying if k != years - 2]
        print(f"    against the theorem at K = {contrary}" if contrary else "    as the theorem says")
    else:
        contrary = []
    for k in contrary or paying[-1:]:
        print(f"    K = {k}: {plan_of(lines[k])}")
    sys.stdout.flush()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*", default=["toy-6", BARGAIN])
    parser.add_argument("--years", type=int, default=10)
    parser.add_argument("--armies", type=int, default=2, help="the most that the deviator ever has")
    parser.add_argument("--strict", action="store_true", help="tell apart states that differ only in names")
    parser.add_argument(
        "--power", action="append", help="who deviates; by default ENGLAND, or the bargain's two rivals"
    )
    args = parser.parse_args()
    for board in map(toy_board, args.boards):
        for power in args.power or rivals(board) or ["ENGLAND"]:
            search = Search(board, power, args.armies, is_strict=args.strict)
            for favoured in rivals(board) or [None]:
                report(search, board, power, favoured, args.years)
    print(f"{process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
