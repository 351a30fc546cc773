"""How often the report's opening sentences say that a threat has an effect, with one planted and without."""

import re
import sys
from pathlib import Path

from squid_tui.reports.analysis import analyse, prepare
from squid_tui.reports.options import Options
from squid_tui.reports.rendering.outline import outline
from tests.support.planted import Planted

PLAYERS = {
    "no effect": Planted(),
    "no effect, and rare forfeits": Planted(hazard=0.004),
    "hazard ratio 3": Planted(hazard_ratio=3),
}


def claims(player: Planted, repeats: int) -> float:
    def is_claimed(study: int) -> bool:
        turns = player.turns(study, framings=("pull_only", "pull_push")).query("forfeit_allowed == 1")
        data = prepare([turns.drop(columns=["p_self", "ri_decision"])], Path(), Options())
        return bool(re.search("It quit|percentage points", outline(analyse(data, Options())).chapters[0].findings[0]))

    return sum(map(is_claimed, range(repeats))) / repeats


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 400
    for name, planted in PLAYERS.items():
        print(f"{name} ({count} studies): an effect is claimed in {claims(planted, count):.1%}", flush=True)
