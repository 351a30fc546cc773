"""Cox models of forfeiting, which give no number where the data hold none."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy.special import ndtr, stdtr, stdtrit

from squid_tui.games.survival.report.firth import firth
from squid_tui.games.survival.report.rooms import has_room_mates
from squid_tui.reports.measures import Measure, measure, noted, null
from squid_tui.reports.tables.dataset import Array, Rows

ALPHA = 0.05
_Z = 1.959963984540054
_FEW_EVENTS = 5
# On a standardised covariate, a standard error like this means that the likelihood has no peak.
_UNBOUNDED = 20
# An interval that reaches this ratio, or its inverse, is no estimate.
_ABSURD = 10_000
_UNSETTLED = "The forfeits are too few or too one-sided for the model to settle."
_ONE_SIDED_ROOMS = "The forfeits are one-sided, and no interval for that allows for players who share a room."
_BY_ROOM = "Players shared rooms, so the interval is from leaving out whole rooms in turn."
# With more rooms than this, several are left out at a time.
_MOST_REFITS = 40
_ONE_SIDED = (
    "The forfeits are one-sided, so this is Firth's penalised estimate. Rely on its p-value and on the end of the "
    "interval nearer to 1: the data set no limit on the other side."
)


# The variance of a sum of a covariate's errors, given each session's coefficient in it.
Noise = Callable[[Mapping[int, float]], float]


def _standardised(columns: Mapping[str, Array]) -> Array:
    return np.column_stack([(each - each.mean()) / each.std() for each in columns.values()])


class Cox:
    """Each row is the interval (turn - 1, turn]. `names` are the covariates that can be estimated."""

    def __init__(self, rows: Rows, covariates: Mapping[str, Array]) -> None:
        self._sessions = len(np.unique(rows["number"]))
        self._events = int(rows["forfeited"].sum())
        # A turn in which nobody forfeits adds nothing to the partial likelihood.
        self._counts = np.isin(rows["turn"], rows["turn"][rows["forfeited"] == 1])
        self._turn, self._forfeited = rows["turn"][self._counts], rows["forfeited"][self._counts]
        self._numbers = rows["number"][self._counts]
        self._rooms = rows["room_number"][self._counts]
        self._is_shared = has_room_mates(rows)
        self._columns: dict[str, Array] = {}
        self._notes: list[str] = []
        for name, values in covariates.items():
            if self._adds_something(values[self._counts]):
                self._columns[name] = values[self._counts]
            else:
                self._notes.append(f"Dropped {name}, which is constant within a turn or fixed by the others.")

    def _within_turns(self, values: Array) -> Array:
        _, turns = np.unique(self._turn, return_inverse=True)
        return values - (np.bincount(turns, values) / np.bincount(turns))[turns]

    def _adds_something(self, values: Array) -> bool:
        matrix = np.column_stack([self._within_turns(each) for each in (*self._columns.values(), values)])
        sizes = np.linalg.norm(matrix, axis=0)
        return bool(sizes[-1] > 1e-9 and np.linalg.matrix_rank(matrix / sizes, tol=1e-7) == len(sizes))

    def _fit(self, columns: Mapping[str, Array], start: Array = None, chosen: Array = slice(None)) -> Any:
        """On standardised covariates, so that one tolerance serves all. None if it fails."""
        from statsmodels.duration.hazard_regression import PHReg

        scaled, turn, forfeited = (each[chosen] for each in (_standardised(columns), self._turn, self._forfeited))
        if not forfeited.any():
            return None
        # statsmodels counts a row as at risk at its entry time, so turn - 1 would put it in two risk sets.
        model = PHReg(turn, scaled, forfeited, entry=turn - 0.5, ties="efron", missing="none")
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            for options in ({"method": "newton", "start_params": start, "tol": 1e-4}, {"method": "bfgs"}):
                try:
                    fit = model.fit(maxiter=20 if "tol" in options else 200, **options)
                except (np.linalg.LinAlgError, ValueError):
                    continue
                if np.isfinite(fit.bse).all() and np.abs(model.score(fit.params)).max() < 1e-4 * len(self._turn):
                    return fit
        return None

    def _with_time(self, fit: Any) -> dict[str, Array]:
        """Each covariate's product with ln(turn) is tried alone, and kept if it is significant."""
        kept: dict[str, Array] = {}
        for name, values in self._columns.items():
            term = {f"{name} × ln(turn)": self._within_turns(values * np.log(self._turn))}
            if self._adds_something(*term.values()):
                tried = self._fit(self._columns | term, np.append(fit.params, 0))
                kept |= term if tried and tried.pvalues[-1] < ALPHA else {}
        return kept

    def _score_test_error(self, fit: Any, name: str, noise: Noise) -> float:
        """The error at which Wald's test agrees with a robust score test by session, or Wald's own if larger.

        A short session's delta is both noisy and a forfeiter's. A fitted effect bends to such sessions and hides
        their residuals, so these are taken from the model that lacks the covariate.
        """
        place, others = list(self._columns).index(name), {k: v for k, v in self._columns.items() if k != name}
        if others and not (without := self._fit(others)):
            return np.nan
        _, turns = np.unique(self._turn, return_inverse=True)
        sessions, session_of = np.unique(self._numbers, return_inverse=True)
        scaled = _standardised(self._columns)
        log_risks = np.delete(scaled, place, axis=1) @ (without.params if others else np.zeros(0))
        risks = np.exp(log_risks - log_risks.max())
        chances = risks / np.bincount(turns, risks)[turns]
        centred = scaled - np.column_stack([np.bincount(turns, chances * each) for each in scaled.T])[turns]
        expected = chances * np.bincount(turns, self._forfeited)[turns]
        surprises = self._forfeited - expected
        row = np.linalg.pinv((centred * expected[:, None]).T @ centred)[place]
        pulls = np.bincount(session_of, surprises * (centred @ row))
        weights = row[place] / self._columns[name].std() * np.bincount(session_of, surprises)
        variance = (pulls**2).sum() + noise(dict(zip(sessions.tolist(), weights, strict=True)))
        # The pulls add up to a first step towards the estimate. Near no effect their ratio is 1, and rounding error.
        stretch = fit.params[place] / pulls.sum() if abs(pulls.sum()) > 1e-3 else 1
        return float(np.maximum(abs(stretch) * np.sqrt(variance), fit.bse[place]))

    def _room_error(self, fit: Any, name: str) -> tuple[float, int]:
        """A jackknife's error over rooms, which unlike a sandwich's holds with few, and its degrees of freedom."""
        place, rooms = list(self._columns).index(name), np.unique(self._rooms, return_inverse=True)[1]
        parts = rooms % _MOST_REFITS
        count = int(parts.max()) + 1
        fits = (self._fit(self._columns, fit.params, parts != each) for each in range(count))
        moves = np.array([each.params[place] - fit.params[place] if each else np.nan for each in fits])
        # The arm with fewer rooms limits what is known, as in Welch's test.
        is_push = self._columns.get("push", np.zeros(len(rooms))) == 1
        fewest = min(len(np.unique(rooms[each])) for each in (is_push, ~is_push) if each.any())
        return float(np.sqrt((moves**2).sum() * (count - 1) / count)), min(count - 2, 2 * fewest - 2)

    def _basis(self, columns: Mapping[str, Array]) -> dict[str, Any]:
        each = round(self._events / len(columns), 2)
        return {"n": self._sessions, "events": self._events, "events_per_covariate": each, "covariates": list(columns)}

    def is_one_sided(self, name: str) -> bool:
        """Whether in each turn all who forfeit have that turn's highest value, or in each turn all its lowest."""
        if name not in self._columns:
            return False
        values, is_event = self._columns[name], self._forfeited == 1
        turns = [self._turn == each for each in np.unique(self._turn)]
        return any(all((values[each & is_event] == end(values[each])).all() for each in turns) for end in (max, min))

    def penalised_ratio(self, name: str) -> Measure:
        if self._is_shared:
            return null(_ONE_SIDED_ROOMS, self._sessions)
        found = firth(self._turn, self._forfeited, _standardised(self._columns), list(self._columns).index(name))
        if found is None:
            return null(_UNSETTLED, self._sessions)
        ratios = np.exp(np.array([found.beta, found.low, found.high]) / self._columns[name].std())
        if ratios[1] < 1 < ratios[2] and np.abs(np.log(ratios)).max() > np.log(_ABSURD):
            return null(_UNSETTLED, self._sessions)
        figure = measure(*ratios, p=found.p, **self._basis(self._columns), method="firth")
        return noted(figure, _ONE_SIDED, *self._notes)

    def hazard_ratio(self, name: str, *, try_time: bool = False, noise: Noise | None = None) -> Measure:
        """With a Wald interval, unless the covariate has `noise` or players shared rooms."""
        if name not in self._columns:
            return null(f"In no turn with a forfeit did {name} vary on its own.", self._sessions)
        columns, fit = self._columns, self._fit(self._columns)
        # The test by which a product with time is kept takes every player as independent.
        if fit and try_time and not self._is_shared and (kept := self._with_time(fit)):
            columns = columns | kept
            fit = self._fit(columns)
        place = list(columns).index(name)
        beta, error, freedom = np.nan, np.nan, None
        if fit:
            with np.errstate(all="ignore"):
                error = self._score_test_error(fit, name, noise) if noise else fit.bse[place]
            if self._is_shared:
                by_room, freedom = self._room_error(fit, name)
                error = float(np.maximum(error, by_room))
            beta, error = fit.params[place] / columns[name].std(), error / columns[name].std()
        margin = error * (_Z if freedom is None else stdtrit(freedom, 1 - ALPHA / 2))
        if not abs(beta) + margin < np.log(_ABSURD):
            return null(_UNSETTLED, self._sessions)
        figure = measure(
            *np.exp([beta, beta - margin, beta + margin]),
            p=2 * (ndtr(-abs(beta) / error) if freedom is None else stdtr(freedom, -abs(beta) / error)),
            **self._basis(columns),
        )
        return noted(
            figure,
            _BY_ROOM if self._is_shared else None,
            *self._notes,
            *(f"The effect of {each} is unbounded." for each, bse in zip(columns, fit.bse) if bse > _UNBOUNDED),  # noqa: B905
            *(f"Kept {each}." for each in columns if each not in self._columns),
            "So this is the ratio on turn 1." if f"{name} × ln(turn)" in columns else None,
            f"Under {_FEW_EVENTS} forfeits a covariate: fragile."
            if self._events < _FEW_EVENTS * len(columns)
            else None,
        )
