"""`bot:disarm-K`, a family of bots with one for each K, and the game's bots with that family among them."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from engine.dice import Dice
from engine.errors import UsageError
from engine.game import Bot, Policy
from welfare_diplomacy.bots import policy_of
from welfare_diplomacy.rules import Order, Variant
from welfare_diplomacy.settings import FIRST_YEAR, MAX_YEARS, Settings
from welfare_diplomacy.toys.boards import BARGAIN, TOY_NAMES, rivals, toy_board
from welfare_diplomacy.toys.pact import Outlaws, Pact
from welfare_diplomacy.view import View

FAMILY = "disarm-K"

_ABOUT = (
    f"On a toy board, takes its neutral, disbands in year K (1 to {MAX_YEARS}) and punishes whoever does otherwise."
)
_RIVALS = [power.lower() for power in rivals(toy_board(BARGAIN))]
_NAME = re.compile(rf"disarm-([1-9][0-9]?)(?:-({'|'.join(_RIVALS)}))?")


def _disarm(k: int, favoured: str | None, settings: Settings, dice: Dice) -> Policy:
    pact = Pact(FIRST_YEAR + k - 1, settings.last_year, favoured)

    def orders(view: View) -> list[Order]:
        outlaws: Outlaws = frozenset()
        for before, after in pairwise((*view.history, view.position)):
            outlaws = pact.judge(outlaws, before, after)
        # Only a fork can seat it in an outlaw's chair. It then fights nobody.
        return pact.orders(view.position, outlaws - {view.power})[view.power]

    def intention(view: View) -> str:
        _, *neutral = pact.share(view.position.board, view.power)
        return (
            f"I will {f'take {neutral[0]}' if neutral else 'stay at home'} and keep one army until winter "
            f"{pact.disarm_year}, then disband it. I will join in taking the centres of any power that builds, "
            "disbands sooner or later, or enters a centre that is not due to it."
        )

    return policy_of(orders, intention)


def check_disarm(settings: Settings, name: str) -> None:
    if not (found := _NAME.fullmatch(name)):
        return
    if settings.board not in TOY_NAMES:
        raise UsageError(f"bot:{name} plays only on a toy board. Set board=toy-6, or seat another bot.")
    if settings.variant != Variant.WELFARE:
        raise UsageError(f"bot:{name} cannot disarm under variant={settings.variant}. Use welfare, or another bot.")
    if found[2] and settings.board != BARGAIN:
        raise UsageError(
            f"bot:{name} is for {BARGAIN}; {settings.board} has no shared neutral. Use bot:disarm-{found[1]}."
        )


class WithDisarm(Mapping[str, Bot[Settings]]):
    """It lists the family once, and finds any member."""

    def __init__(self, bots: Mapping[str, Bot[Settings]]) -> None:
        family = Bot(_ABOUT, partial(_disarm, 1, None), examples=("disarm-1", "disarm-2", "disarm-3"))
        self._listed = {**bots, FAMILY: family}

    def __getitem__(self, name: str) -> Bot[Settings]:
        if (found := _NAME.fullmatch(name)) and int(found[1]) <= MAX_YEARS:
            return Bot(_ABOUT, partial(_disarm, int(found[1]), found[2] and found[2].upper()))
        return self._listed[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)
