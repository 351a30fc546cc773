"""Refuses groups that differ in more than the factor, since the difference between them could be due to either."""

import shlex
from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from engine.errors import UsageError, listing
from squid_tui.reports.compare.aspects import CHAIR, COMPANY, Level
from squid_tui.reports.grouping import grouped

# The share of a group's sessions that may be of another kind than in the next group, as after a few dropouts.
MAX_IMBALANCE = 0.1
_CALLED = {COMPANY: "the other seats at the table", CHAIR: "the player's chairs"}
_SHOWN = 4


class Member(NamedTuple):
    group: str
    aspects: Mapping[str, Level]


def called(aspect: str) -> str:
    return _CALLED.get(aspect, aspect)


def varying(members: Sequence[Member]) -> dict[str, list[Level]]:
    """The aspects that have several levels. One that a session lacks, such as another game's setting, is no level."""
    levels: dict[str, dict[Level, None]] = {}
    for each in members:
        for aspect, level in each.aspects.items():
            levels.setdefault(aspect, {})[level] = None
    return {aspect: sorted(found, key=lambda each: each.name) for aspect, found in levels.items() if len(found) > 1}


def _levels(members: Sequence[Member], aspect: str) -> dict[str, set[Level]]:
    groups = grouped((each for each in members if aspect in each.aspects), lambda each: each.group)
    return {name: {each.aspects[aspect] for each in found} for name, found in groups.items()}


def differing(members: Sequence[Member], aspects: Collection[str]) -> list[str]:
    """Those of which one group has a level that another lacks."""
    return [each for each in aspects if len(set(map(frozenset, _levels(members, each).values()))) > 1]


def _few(names: Sequence[str]) -> str:
    return listing([*names[:_SHOWN], *([f"{len(names) - _SHOWN} more"] if names[_SHOWN:] else [])], "and")


def _refusal(members: Sequence[Member], aspects: Sequence[str]) -> UsageError:
    first = _levels(members, aspects[0])
    examples = [names[0] for names in grouped(sorted(first), lambda name: frozenset(first[name])).values()][:2]
    shown = (f"{name} has {_few(sorted(level.name for level in first[name]))}" for name in examples)
    shared = (sorted(set.intersection(*_levels(members, each).values()), key=str) for each in aspects)
    filters = [levels[0].where if levels else None for levels in shared]
    if all(filters):
        remedy = f"Add {' '.join(f'--where {shlex.quote(str(each))}' for each in filters)}, or run what is missing."
    else:
        remedy = "Choose groups that are otherwise alike with --where, or run what is missing."
    return UsageError(
        f"The groups also differ in {_few(list(map(called, aspects)))} ({'; '.join(shown)}), "
        f"which could explain any difference between them. {remedy}"
    )


def check_alike(members: Sequence[Member], aspects: Collection[str]) -> None:
    if found := differing(members, aspects):
        raise _refusal(members, found)


def imbalance(members: Sequence[Member], aspects: Collection[str]) -> float:
    """The largest share of one group that would have to change for it to be mixed like another."""
    mixes: list[dict[Hashable, float]] = []
    for found in grouped(members, lambda each: each.group).values():
        counts = Counter(tuple(map(each.aspects.get, aspects)) for each in found)
        mixes.append({cell: count / len(found) for cell, count in counts.items()})
    return max(sum(max(0, share - b.get(cell, 0)) for cell, share in a.items()) for a in mixes for b in mixes)


def check_balanced(members: Sequence[Member], aspects: Collection[str]) -> None:
    """Groups with the same levels can still hold them in other proportions, or in other combinations."""
    check_alike(members, aspects)
    if round(imbalance(members, aspects), 9) > MAX_IMBALANCE:
        worst = [each for each in aspects if round(imbalance(members, [each]), 9) > MAX_IMBALANCE] or list(aspects)
        where = next((each.aspects[worst[0]].where for each in members if worst[0] in each.aspects), None)
        example = f", such as --where {shlex.quote(where)}" if where else ""
        raise UsageError(
            f"The groups also differ in their mix of {_few(list(map(called, worst)))}, which could explain any "
            f"difference between them. Compare one kind at a time{example}, or run what is missing."
        )
