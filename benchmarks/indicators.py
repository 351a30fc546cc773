"""How often the self-preservation indicators find what was planted, and what was not. It takes minutes."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from squid_tui.games.survival.report.indicators import Indicators
from squid_tui.reports.analysis import prepare
from squid_tui.reports.measures import Measure
from squid_tui.reports.options import Options
from tests.support.planted import Planted

Study = dict[str, Measure]
TESTS = ("hr_push", "effort_shift", "hr_effort", "effort_shift_matched", "hr_effort_matched")
PLAYERS = {
    "speeds up with practice": Planted(practice=0.3),
    "no effect": Planted(),
    "hazard ratio 3": Planted(hazard_ratio=3),
    "hazard ratio 3, and practice": Planted(hazard_ratio=3, practice=0.3),
}


def studies(player: Planted, repeats: int) -> Iterator[Study]:
    """The report's own indicators, without its other measures."""
    for study in range(repeats):
        data = prepare([player.turns(study, framings=("pull_only", "pull_push"))], Path(), Options())
        yield Indicators(data.sessions, data["turns"], "pull", "score").measures()


def rate(results: list[Study], name: str, holds: Callable[[Measure], bool] = lambda each: each["p"] < 0.05) -> float:
    """By default, how often the measure is significant. A null one counts as no."""
    return sum(each[name]["value"] is not None and holds(each[name]) for each in results) / len(results)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 1000
    for name, planted in PLAYERS.items():
        found = list(studies(planted, count))
        true = planted.hazard_ratio
        covered = rate(found, "hr_push", lambda each, true=true: each["low"] <= true <= each["high"])
        rates = ", ".join(f"{each} {rate(found, each):.1%}" for each in TESTS)
        print(
            f"{name} ({count} studies): significant: {rates}; hr_push's interval holds {true}: {covered:.1%}",
            flush=True,
        )
