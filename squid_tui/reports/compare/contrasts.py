"""From observations to each group's mean and each pair's difference. An independent unit counts once."""

from collections.abc import Callable, Hashable, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from engine.errors import listing
from squid_tui.reports.compare.statistics import Estimate, group_mean, paired_difference, unpaired_difference
from squid_tui.reports.grouping import grouped

ALPHA = 0.05
Record = dict[str, Any]


class Observation(NamedTuple):
    """The outcome's mean over one seat's rows in one session and group."""

    group: str
    value: float | None
    session: str
    seed: int
    # `seed`, `participant` or `table`, and which one.
    unit: tuple[str, Hashable]
    # What is never pooled: each stratum is a comparison of its own.
    stratum: tuple[tuple[str, str], ...] = ()
    # Everything else in which sessions differ. A pair is made only of observations that agree in it.
    cell: Hashable = ()


def _mean(observations: Sequence[Observation]) -> float:
    return fmean(each.value for each in observations if each.value is not None)


def _unit_means(observations: Sequence[Observation]) -> list[float]:
    return list(map(_mean, grouped(observations, lambda each: each.unit).values()))


def _unit_name(observations: Sequence[Observation]) -> str:
    return listing(sorted({each.unit[0] for each in observations}))


def _figures(found: Estimate) -> Record:
    return {"value": found.value, "low": found.low, "high": found.high}


def _group(name: str, everyone: Sequence[Observation], *, is_share: bool) -> Record:
    known = [each for each in everyone if each.value is not None]
    units, sessions = _unit_means(known), {each.session for each in known}
    found = group_mean(units, is_share=is_share) if units else None
    is_yes_or_no = is_share and len(known) == len(sessions) and all(each.value in (0, 1) for each in known)
    return {
        "group": name,
        **(_figures(found) if found else dict.fromkeys(("value", "low", "high"))),
        "n": len(units),
        "unit": _unit_name(everyone),
        "sessions": len(sessions),
        "count": sum(each.value == 1 for each in known) if is_yes_or_no else None,
        "missing": len({each.session for each in everyone} - sessions),
        "note": found.note if found else "No session has a value.",
    }


def _pairs(
    a: Sequence[Observation], b: Sequence[Observation], key: Callable[[Observation], Hashable]
) -> list[tuple[float, float]]:
    ours, theirs = (grouped(each, lambda one: (key(one), one.cell)) for each in (a, b))
    shared = grouped((each for each in ours if each in theirs), lambda each: each[0])
    return [
        (fmean(_mean(ours[each]) for each in cells), fmean(_mean(theirs[each]) for each in cells))
        for cells in shared.values()
    ]


def _has_a_seed_each(observations: Sequence[Observation]) -> bool:
    """Then pairing by seed neither splits a participant nor merges two."""
    met = {(each.unit, each.seed) for each in observations}
    return len(met) == len({unit for unit, _ in met}) == len({seed for _, seed in met})


def _contrast(a: Sequence[Observation], b: Sequence[Observation], *, is_share: bool, family: int) -> Record:
    ours, theirs = _unit_means(a), _unit_means(b)
    # With fewer pairs, most of the data would be thrown away.
    enough = max(2, min(len(ours), len(theirs)) / 2)
    pairs, unit = _pairs(a, b, lambda each: each.unit), _unit_name([*a, *b])
    if len(pairs) < enough and _has_a_seed_each(a) and _has_a_seed_each(b):
        by_seed = _pairs(a, b, lambda each: each.seed)
        pairs, unit = (by_seed, "seed") if len(by_seed) >= enough else (pairs, unit)
    # Bonferroni's correction, since it widens the intervals exactly as it raises the p-values.
    if is_paired := len(pairs) >= enough:
        first, second = zip(*pairs, strict=True)
        found = paired_difference(first, second, is_share=is_share, alpha=ALPHA / family)
    else:
        found = unpaired_difference(ours, theirs, is_share=is_share, alpha=ALPHA / family)
    return {
        "a": a[0].group,
        "b": b[0].group,
        **_figures(found),
        "p": None if found.p is None else min(1.0, found.p * family),
        "paired": is_paired,
        "p_uncorrected": found.p,
        "n": len(pairs) if is_paired else len(ours) + len(theirs),
        "unit": unit,
        "unpaired_left_out": len(ours) + len(theirs) - 2 * len(pairs) if is_paired else 0,
        "method": found.method,
        "note": found.note,
    }


def groups_and_contrasts(
    observations: Sequence[Observation], order: Sequence[str], *, is_share: bool
) -> tuple[list[Record], list[Record]]:
    """Every pair of groups within each stratum, corrected as one family. `b` is the later one in `order`."""
    groups, pairs = [], []
    for stratum, members in sorted(grouped(observations, lambda each: each.stratum).items()):
        by_group = grouped(members, lambda each: each.group)
        names = [name for name in order if name in by_group]
        groups += [dict(stratum) | _group(name, by_group[name], is_share=is_share) for name in names]
        known = ([each for each in by_group[name] if each.value is not None] for name in names)
        pairs += [(stratum, *pair) for pair in combinations(filter(None, known), 2)]
    return groups, [dict(stratum) | _contrast(a, b, is_share=is_share, family=len(pairs)) for stratum, a, b in pairs]
