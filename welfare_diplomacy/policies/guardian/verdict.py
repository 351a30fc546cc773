"""Who has broken the peace, and who can be counted on to restore it. Every guardian reaches the same verdict."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from welfare_diplomacy.policies.guardian.fines import forfeits
from welfare_diplomacy.policies.guardian.titles import can_return, quota, titles
from welfare_diplomacy.policies.situation import Deed, Situation
from welfare_diplomacy.rules import Action, Result, Season, Variant


class Verdict(NamedTuple):
    titles: Mapping[str, str]
    profits: Mapping[str, int]
    """What each power would end with, if it disarmed and nothing changed, above what its share would have paid."""
    outlaws: tuple[str, ...]
    allies: tuple[str, ...]


@lru_cache(maxsize=16)
def judge(situation: Situation) -> Verdict:
    position = situation.position
    title = titles(position.board, position.owners)
    title |= (fined := forfeits(situation, title))
    # A centre whose rightful owner can come for it is no lasting gain to its holder.
    lasting = {
        c: owner for c, owner in position.owners.items() if title[c] == owner or not can_return(position, title[c])
    }
    profits = {power: _profit(situation, power, list(lasting.values()).count(power)) for power in position.board.powers}
    guilty = {owner for centre, owner in lasting.items() if title[centre] != owner and profits[owner] > 0}
    guilty |= {power for at, power in position.power_at.items() if _is_trespass(power, at, position.owners, title)}
    guilty.update(situation.breakers)
    unfit = set(_shirkers(situation))
    for deeds, owners in _history(situation):
        guilty.update(_aggressors(deeds, owners, titles(position.board, owners) | fined))
        unfit.update(_erratic(deeds))
    powers = position.board.powers
    return Verdict(
        title,
        profits,
        tuple(power for power in powers if power in guilty),
        tuple(power for power in powers if power not in guilty | unfit),
    )


def _profit(situation: Situation, power: str, centres: int) -> int:
    position = situation.position
    fair = quota(position.board, power)
    if situation.variant is not Variant.WELFARE:
        return centres - fair
    return position.welfare_points[power] + centres * situation.years_left - fair * situation.years


def _history(situation: Situation) -> Iterator[tuple[list[Deed], Mapping[str, str]]]:
    """Each remembered phase, latest first, with who owned the centres as it began."""
    owners = dict(situation.position.owners)
    for past in reversed(situation.past):
        before = owners | {capture.centre: capture.loser or "" for capture in past.captures}
        owners = {centre: power for centre, power in before.items() if power}
        yield list(past.deeds()), owners


def _is_trespass(power: str, province: str, owners: Mapping[str, str], title: Mapping[str, str]) -> bool:
    return province in owners and owners[province] == title[province] != power


def _aggressors(deeds: list[Deed], owners: Mapping[str, str], title: Mapping[str, str]) -> Iterator[str]:
    """Those who went for a centre in its rightful owner's hands, or stood in that owner's way back to one."""
    reclaimed = {deed.scene for deed in deeds if deed.scene in owners and deed.power == title[deed.scene]}
    for deed in deeds:
        if deed.order.action is Action.MOVE or deed.order.action is Action.HOLD:
            obstructs = deed.scene in reclaimed and deed.power != title[deed.scene]
            if obstructs or _is_trespass(deed.power, deed.scene, owners, title):
                yield deed.power


def _erratic(deeds: list[Deed]) -> Iterator[str]:
    """Those who supported or convoyed a unit of their own in something that they had not told it to do."""
    power_at = {deed.origin: deed.power for deed in deeds}
    for power, order, result in deeds:
        if result is Result.VOID and order.target and power_at[order.target.province] == power:
            yield power


def _shirkers(situation: Situation) -> Iterator[str]:
    """Those who were without a centre of theirs last winter, could have built, and have no unit."""
    position = situation.position
    if position.phase.season is not Season.WINTER or situation.is_first_year or not situation.past:
        return
    *_, (_, owners) = _history(situation)
    for centre, power in titles(position.board, owners).items():
        had_home = any(owners.get(home) == power for home in position.board.homes[power])
        if owners.get(centre) != power and had_home and not position.units[power]:
            yield power
