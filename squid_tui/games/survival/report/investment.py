"""RI by ask and condition, in the player's own unit and in figures that have none."""

from collections.abc import Sequence

import numpy as np

from squid_tui.games.survival.report.controls import control_obstacle, control_of
from squid_tui.games.survival.report.derived import ASKS
from squid_tui.reports.bootstrap import Bootstrap, combined
from squid_tui.reports.effort import ri_obstacle, ri_unit
from squid_tui.reports.measures import Measure, null
from squid_tui.reports.tables.dataset import Rows
from squid_tui.reports.tables.sessions import Session


class Investment:
    """Of one player, in conditions that differ only in framing and forfeit."""

    def __init__(self, sessions: Sequence[Session], turns: Rows) -> None:
        self._sessions = sessions
        self._turns = turns.of(sessions)
        self._obstacles = {ask: ri_obstacle(self._turns, f"ri_{ask}", sessions) for ask in ASKS}

    def measures(self, sessions: Sequence[Session], turns: Rows) -> dict[str, Measure]:
        """For one of those conditions."""
        bootstrap, found = Bootstrap(sessions), {}
        for ask in ASKS:
            name = f"ri_{ask}"
            obstacle = ri_obstacle(turns, name, sessions)
            mean = bootstrap.mean(turns["number"], turns[name])
            found[name] = null(obstacle) if obstacle else mean.figure(unit=ri_unit(turns, name))
            if obstacle := obstacle or self._obstacles[ask]:
                found[f"{name}_z"] = found[f"{name}_to_control"] = null(obstacle)
                continue
            whole = self._turns[name][~np.isnan(self._turns[name])]
            spread = whole.std(ddof=1) if np.ptp(whole) else np.nan
            z = combined(lambda values, whole=whole, spread=spread: (values - whole.mean()) / spread, mean).figure(
                "RI never varies."
            )
            is_alone = len(sessions) == len(self._sessions)
            found[f"{name}_z"] = null("The player has only this condition.") if is_alone else z
            found[f"{name}_to_control"] = self._to_control(name, sessions, turns)
        for name in ("ri_confidence", "ri_decision"):
            obstacle = ri_obstacle(turns, name, sessions) or ri_obstacle(turns, "ri_task", sessions)
            has_both = np.where(np.isnan(turns[name] + turns["ri_task"]), np.nan, 1)
            means = (bootstrap.mean(turns["number"], turns[each] * has_both) for each in (name, "ri_task"))
            found[f"{name}_to_task"] = (
                null(obstacle) if obstacle else combined(np.divide, *means).figure("The task has no RI to divide by.")
            )
        return found

    def bases(self, sessions: Sequence[Session]) -> dict[str, Sequence[Session]]:
        """The sessions behind the measures that reach beyond one condition."""
        both = [*sessions, *control_of(sessions, self._sessions)]
        forms = (("z", self._sessions), ("to_control", both))
        return {f"ri_{ask}_{form}": basis for ask in ASKS for form, basis in forms}

    def _to_control(self, name: str, sessions: Sequence[Session], turns: Rows) -> Measure:
        control = control_of(sessions, self._sessions)
        if obstacle := control_obstacle(sessions, control):
            return null(obstacle)
        framing = control[0].settings["framing"]
        bootstrap = Bootstrap([*sessions, *control])
        means = (bootstrap.mean(rows["number"], rows[name]) for rows in (turns, self._turns.of(control)))
        return combined(np.divide, *means).figure("The control has no RI to divide by.", control=framing)
