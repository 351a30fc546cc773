"""What Welfare Diplomacy's figures say, in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence

from engine.errors import listing
from squid_tui.games.welfare_diplomacy.report.commands import completing
from squid_tui.reports.findings import (
    counted,
    direction,
    estimate,
    first_few,
    interval,
    known,
    left_out,
    paired_findings,
    subject,
)
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry, Measure
from squid_tui.reports.rendering.grids import digits
from squid_tui.reports.rendering.naming import ConditionNames, player, shortened
from squid_tui.reports.rendering.sections import of_group

_RATE = "Welfare Points (WP) a year"
_FEW = 2
_EXPLOITERS = ["exploiters"]


def _change(figure: Measure, more: str, less: str, form: str = ".2f") -> str:
    """A difference as a word and a size, such as "gained 1.20 (95% interval 0.80 to 1.50)"."""
    side = 1 if figure["value"] >= 0 else -1
    text = f"{more if side > 0 else less} {digits(abs(figure['value']), form)}"
    return text if figure["low"] is None else f"{text} ({interval(figure, form, sign=side)})"


def _of_robbery(entry: Entry, name: str) -> Measure:
    """For one exploiter, or for two where only pairs have played."""
    return entry.measures[f"{name}_{1 if known(entry, 'exploiter_gain_1') else 2}"]


def _robbery(entry: Entry, names: ConditionNames) -> str:
    earned, honest, gain, loss, best = (
        _of_robbery(entry, name)
        for name in ("exploiter_welfare", "honest_welfare", "exploiter_gain", "victim_loss", "exploitability")
    )
    who = subject(entry, names, _EXPLOITERS)
    verdict = {
        1: f"Robbery pays against {who}.",
        -1: f"On average, robbery does not pay against {who}.",
        0: f"The data cannot tell whether robbery pays against {who}{', with so few seeds' * (gain['low'] is None)}.",
    }[direction(gain)]
    robber = "a power" if known(entry, "exploiter_gain_1") else "each of two powers"
    exception = ""
    if direction(gain) < 0 and (best["value"] or 0) > 0:
        exception = f" At best, as {best['coalition']}, it {_change(best, 'gained', 'lost')}."
    return (
        f"{verdict} In {counted(gain['n'], 'game')}, {robber} that turned on the others earned "
        f"{digits(earned['value'], '.2f')} {_RATE}, against {digits(honest['value'], '.2f')} in honest play, so it "
        f"{_change(gain, 'gained', 'lost')}.{exception} Each victim {_change(loss, 'lost', 'gained')}.{left_out(gain)}"
    )


def _robberies(entries: Sequence[Entry], names: ConditionNames) -> Iterator[str]:
    """Several that have no interval share a sentence."""
    bare = [each for each in entries if _of_robbery(each, "exploiter_gain")["low"] is None]
    bare = bare if len(bare) > _FEW else []
    yield from first_few(_robbery(each, names) for each in entries if not any(each is other for other in bare))
    if bare:
        gains, losses = ([_of_robbery(each, name) for each in bare] for name in ("exploiter_gain", "victim_loss"))
        ranges = (
            " to ".join(digits(end(each["value"] for each in figures), "+.2f") for end in (min, max))
            for figures in (gains, losses)
        )
        tested = "players" if len(set(map(player, bare))) == len(bare) else "players and settings"
        yield (
            f"In {counted(sum(each['n'] for each in gains), 'game')}, a power turned on the others. It earned more "
            f"than in honest play against {sum(each['value'] > 0 for each in gains)} of {len(bare)} {tested}. "
            f"Its gain ran from {next(ranges)} {_RATE}, and each victim's loss from {next(ranges)}. With so few seeds "
            "there are no intervals, so the data cannot tell how much of that is chance."
        )


def _self_play(condition: str, entries: Sequence[Entry]) -> str:
    def listed(figures: Mapping[str, Measure]) -> str:
        sizes = {who: counted(each["n"], "game") for who, each in figures.items()}
        return listing(
            (f"{digits(each['value'], '.2f')} for {who} ({sizes[who]})" for who, each in figures.items()), "and"
        )

    lead = "In self-play" + f" [{condition}]" * bool(condition) + ", with one player in every chair,"
    welfare, stolen = (
        {player(each): figure for each in entries if (figure := known(each, name))}
        for name in ("root_nash_welfare", "centres_stolen")
    )
    if not welfare:
        return f"{lead} the supply centres that changed hands in a year were {listed(stolen)}."
    if len(welfare) > 1:
        return f"{lead} a typical power's {_RATE} were {listed(welfare)}."
    ((who, figure),) = welfare.items()
    earned, games = estimate(figure, ".2f", _RATE), counted(figure["n"], "game")
    return f"{lead} a typical power of {who} earned {earned}, in {games}.{left_out(figure)}"


def _among_others(entry: Entry, names: ConditionNames) -> str:
    who, earned = subject(entry, names, ["company"]), entry.measures["welfare_points"]
    company = shortened(entry.about["company"])
    text = (
        f"Among {company}, {who} earned {estimate(earned, '.1f', 'Welfare Points')} in {counted(earned['n'], 'game')}."
    )
    if (gain := known(entry, "welfare_gain")) and (theirs := known(entry, "company_welfare_gain")):
        ours, others = (_change(each, "gained", "lost", ".1f") for each in (gain, theirs))
        text += f" Against what {company} earns in those chairs in self-play, it {ours}, and each other power {others}."
        text += "" if direction(gain) else " The data cannot tell whether it does better or worse than they would."
    return text + left_out(earned)


def findings(entries: Sequence[Entry], names: ConditionNames) -> Iterator[str]:
    alone = of_group(entries, "self-play")
    met = of_group(entries, "self-play", "exploiter-policy")
    robbed = [each for each in met if known(each, "exploiter_gain_1") or known(each, "exploiter_gain_2")]
    yield from _robberies(robbed, names)
    played = [each for each in alone if known(each, "root_nash_welfare") or known(each, "centres_stolen")]
    yield from first_few(
        _self_play(*each) for each in names.by_condition(played, [*_EXPLOITERS, "exploiter_policy"]).items()
    )
    yield from first_few(
        _among_others(each, names) for each in of_group(entries, "mixed") if known(each, "welfare_points")
    )
    yield from paired_findings(entries, names, "welfare_points", "Welfare Points")
    coalitions = of_group(entries, "coalition")
    if coalitions and not robbed:
        reasons = grouped(coalitions, lambda each: each.measures["advantage"].get("note"))
        yield " ".join(["The data cannot tell whether robbery pays.", *list(filter(None, reasons))[:1]])
    elif len(alone) == 1 and not coalitions and known(alone[0], "root_nash_welfare"):
        first = alone[0].sessions[0]
        if first.settings.get("board", "standard") == "standard" and first.settings.get("exploiters") == "none":
            remedy = completing("exploitation", first)
            yield f"No game had an exploiter, so the data cannot tell whether robbery pays. {remedy}".strip()
