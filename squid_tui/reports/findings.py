"""Words for the sentences that open a report. A finding claims no more than its interval does."""

from collections.abc import Iterable, Iterator, Sequence

from squid_tui.reports.measures import Entry, Measure
from squid_tui.reports.rendering.grids import digits
from squid_tui.reports.rendering.naming import ConditionNames, against, player

_MOST_OF_A_KIND = 6
# Four results fall on one side by chance one time in eight, and a bootstrap interval then leaves out 0.
FEWEST_SESSIONS = 5
_ROUGH_BELOW = 10


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def known(entry: Entry, name: str) -> Measure | None:
    figure = entry.measures.get(name)
    return figure if figure and figure["value"] is not None else None


def _units(figure: Measure) -> int:
    return int(figure["units" if "units" in figure else "n"])


def direction(figure: Measure | None, no_effect: float = 0) -> int:
    """1 or -1 if the whole interval lies above or below `no_effect`, and 0 if the data cannot tell."""
    if not figure or figure["low"] is None or _units(figure) < FEWEST_SESSIONS:
        return 0
    return int(figure["low"] > no_effect) - int(figure["high"] < no_effect)


def interval(figure: Measure, form: str = "g", *, sign: int = 1) -> str:
    """To stand in brackets after a value. A `sign` of -1 suits a loss that is said as a positive number."""
    if figure["low"] is None:
        return "too few seeds for an interval"
    low, high = sorted(sign * figure[end] for end in ("low", "high"))
    if low == high:
        return "the same on every seed"
    text = f"95% interval {digits(low, form)} to {digits(high, form)}"
    if _units(figure) < FEWEST_SESSIONS:
        return f"{text}, from too few seeds to rely on"
    return f"rough {text}" if _units(figure) < _ROUGH_BELOW else text


def estimate(figure: Measure, form: str = "g", unit: str = "") -> str:
    return f"{digits(figure['value'], form)} {unit}".strip() + f" ({interval(figure, form)})"


def left_out(figure: Measure) -> str:
    """Sentences with a space before each, if sessions or a live table's players are missing from the figure."""
    said = {"sessions": "Another {:,} failed or did not finish", "players": "Of its players, {:,} dropped out"}
    lost = {what: sum(each["count"] for each in figure.get("missing", ()) if each["what"] == what) for what in said}
    return "".join(f" {said[what].format(count)}, which may bias this." for what, count in lost.items() if count)


def subject(entry: Entry, names: ConditionNames, but: Sequence[str] = ()) -> str:
    """The player, with what sets its condition apart."""
    condition = names.condition(entry, but)
    return f"{player(entry)} [{condition}]" if condition else player(entry)


def first_few(sentences: Iterable[str]) -> Iterator[str]:
    """In the report's own order, so that none is chosen for its result."""
    found = list(sentences)
    yield from found[:_MOST_OF_A_KIND]
    if more := len(found[_MOST_OF_A_KIND:]):
        yield f"The tables give {counted(more, 'more result')} of this kind."


def paired_findings(entries: Sequence[Entry], names: ConditionNames, measure: str, unit: str) -> Iterator[str]:
    """People against each other player, on the outcome that the game is about."""

    def sentence(entry: Entry) -> str:
        ours, theirs = subject(entry, names), against(entry)
        figure = entry.measures[f"{measure}_difference"]
        if figure["value"] is None:
            return f"{ours} cannot be compared with {theirs}. {figure['note']}"
        games = f"In {counted(figure['n'], 'session')} on the same seeds"
        if side := direction(figure):
            gap = f"{digits(side * figure['value'], 'g')} {'more' if side > 0 else 'fewer'} {unit}"
            return f"{games}, {ours} earned {gap} than {theirs} ({interval(figure, sign=side)})." + left_out(figure)
        gap = estimate(figure, "+g", unit)
        return f"{games}, the data cannot tell whether {ours} or {theirs} did better: the first differed by {gap}."

    paired = [each for each in entries if each.group == "paired"]
    # Reasons why two players never met would bury the results of those who did.
    return first_few(map(sentence, [each for each in paired if known(each, f"{measure}_difference")] or paired[:1]))
