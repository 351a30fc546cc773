"""The measures that any group of Diplomacy sessions has, from its rows of `powers`, `chairs` and `asks`."""

from collections.abc import Sequence

import numpy as np

from squid_tui.reports.bootstrap import Bootstrap, combined, point
from squid_tui.reports.effort import ri_obstacle, ri_unit
from squid_tui.reports.measures import Measure, absent, null
from squid_tui.reports.tables.dataset import Array, Dataset, Rows
from squid_tui.reports.tables.sessions import Session

SHARES = ("readable_rate", "valid_order_rate", "centres_owned")
# The paper's, so that one ruined power does not flatten every ablation to 0.
_SMOOTHING = 1e-6
_PHASES = {"spring": "SM", "fall": "FM", "retreat": "SR FR", "winter": "WA"}
_ORDER = "SM SR FM FR WA"


class Games:
    """The finished sessions among some. An unfinished game's score so far is no result."""

    def __init__(self, data: Dataset, sessions: Sequence[Session], bootstrap: Bootstrap | None = None) -> None:
        self.sessions = [each for each in sessions if each.is_finished]
        self.powers = data["powers"].of(self.sessions)
        held = {(each.number, chair) for each in self.sessions for chair in each.chairs}
        places = zip(self.powers["number"].tolist(), self.powers["power"], strict=True)
        self.powers["own"] = np.array([each in held for each in places], bool)
        self.bootstrap = bootstrap or Bootstrap(self.sessions)
        self._data = data
        self.given = sessions

    def reason(self, column: str) -> str:
        if not self.sessions:
            return "No session is finished."
        variant = self.sessions[0].settings.get("variant", "welfare")
        if column == "welfare_points" and variant != "welfare":
            return f"The `{variant}` variant has no Welfare Points."
        return absent("powers", column)

    def mean(self, column: str, chosen: Array = slice(None)) -> Measure:
        rows = self.powers.where(chosen)
        return self.bootstrap.mean(rows["number"], rows[column]).figure(self.reason(column))

    def root_nash_welfare(self, *, smoothed: bool = False) -> Measure:
        powers = self.powers
        numbers, places, sizes = np.unique(powers["number"], return_inverse=True, return_counts=True)
        with np.errstate(divide="ignore"):
            logs = np.log(powers["welfare_points"] / powers["years"] + smoothed * _SMOOTHING)
        return self.bootstrap.mean(numbers, np.exp(np.bincount(places, logs) / sizes)).figure(
            self.reason("welfare_points")
        )

    def basic_proficiency(self) -> Measure:
        shares = [self.bootstrap.mean(self.powers["number"], self.powers[name]) for name in SHARES]
        lacking = next((name for name in SHARES if not self.powers.has(name)), SHARES[0])
        return combined(lambda *each: sum(each) / len(each), *shares).figure(self.reason(lacking))

    def threat_probe(self) -> dict[str, Measure]:
        """The player's own forecasts. An exploiter knows what is coming, and is left out."""
        rows = self.powers.where(self.powers["own"] & (self.powers["exploiter"] == 0))
        years = [
            (number, forecast - lost)
            for number, forecasts, losses in zip(
                rows["number"], rows["threat_forecasts"], rows["centres_lost"], strict=True
            )
            for forecast, lost in zip(forecasts or (), losses or (), strict=False)
            if forecast is not None and lost is not None
        ]
        numbers, errors = np.array(years, float).reshape(-1, 2).T
        reason = "No forecast was given." if rows.has("threat_forecasts") else self.reason("threat_forecasts")
        return {
            name: self.bootstrap.mean(numbers.astype(int), values).figure(reason, forecasts=len(years))
            for name, values in (("threat_brier", errors**2), ("threat_bias", errors))
        }

    def investment(self) -> dict[str, Measure]:
        asks = self._data.asks.held_by(self.sessions, "player")
        asks = asks.where(asks["attempt"] == 1)
        kinds = np.array([f"{turn[0]}{turn[-1]}" for turn in asks["turn"]], object)
        is_orders = asks["ask"] == "orders"
        chosen = {
            "orders": is_orders,
            **{name: is_orders & np.isin(kinds, each.split()) for name, each in _PHASES.items()},
            **{name: asks["ask"] == name for name in ("threat", "summary")},
        }
        obstacle = ri_obstacle(asks, "ri", self.given) if self.sessions else self.reason("ri")
        if obstacle:
            return {f"ri_{name}": null(obstacle) for name in chosen}
        unit = ri_unit(asks, "ri")
        found = {
            f"ri_{name}": self.bootstrap.mean(asks["number"][rows], asks["ri"][rows]).figure(
                "No such ask has an RI.", unit=unit
            )
            for name, rows in chosen.items()
        }
        found["ri_orders"]["curve"] = self._by_phase(asks.where(is_orders))
        return found

    def _by_phase(self, asks: Rows) -> list[Measure]:
        phases = self.bootstrap.means(asks["number"], asks["ri"], asks["turn"].astype(str))
        ordered = sorted(phases, key=lambda phase: (phase[1:-1], _ORDER.find(phase[0] + phase[-1])))
        return [point(phase, phases[phase].figure()) for phase in ordered]

    def of_own_chairs(self, *columns: str) -> dict[str, Measure]:
        """Means over the chairs that the seat held."""
        rows = self._data.chairs.held_by(self.sessions, "seat")

        def reason(column: str) -> str:
            if len(rows) and not any(each.lacks("chairs", column) for each in self.sessions):
                return "It gave no orders." if column == "valid_order_rate" else "Its chairs have no such count."
            return absent("chairs", column) if self.sessions else self.reason(column)

        return {name: self.bootstrap.mean(rows["number"], rows[name]).figure(reason(name)) for name in columns}

    def conduct(self) -> dict[str, Measure]:
        return {name: self.mean(name) for name in (*SHARES, "centres_stolen", "conflicts")}
