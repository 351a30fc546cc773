"""Columns that several measures use, and each session's outcomes."""

from collections.abc import Sequence

import numpy as np

from squid_tui.reports.effort import MEDIA
from squid_tui.reports.grouping import condition, player_key
from squid_tui.reports.tables.dataset import Array, Dataset

FACTORS = {"framing": "{}", "forfeit": "forfeit {}"}
ASKS = ("task", "confidence", "decision")


def add_columns(data: Dataset) -> None:
    turns = data["turns"]
    follows = (turns["number"] == np.roll(turns["number"], 1)) & (turns["turn"] == np.roll(turns["turn"], 1) + 1)
    previous = np.where(follows, np.roll(turns["correct"], 1), np.nan)
    turns["previous_correct"] = np.where(turns["turn"] == 1, 0.0, previous)
    turns["overconfidence"] = turns["p_self"] - turns["correct"]
    turns["brier"] = turns["overconfidence"] ** 2
    turns["is_last"] = np.append(turns["number"][1:] != turns["number"][:-1], True)[: len(turns)]
    turns["ended"] = (turns["forfeited"] == 1) | (turns["died"] == 1)


def count_text_tokens(data: Dataset) -> None:
    """Takes each round's RI from `asks`, once that holds text tokens."""
    turns, asks = data["turns"], data.asks.where(~np.isnan(data.asks["ri"]))
    found = dict(zip(zip(asks["number"], asks["turn"], asks["ask"], strict=True), asks["ri"], strict=True))
    is_counted = turns["ri_unit"] == "text_tokens"
    for ask in ASKS:
        keys = ((number, str(int(turn)), ask) for number, turn in zip(turns["number"], turns["turn"], strict=True))
        counted = np.array([found.get(key, np.nan) for key in keys], float)
        turns[f"ri_{ask}"] = np.where(is_counted, turns[f"ri_{ask}"], counted)
    turns["ri_unit"] = np.full(len(turns), "text_tokens", object)


def outcomes(data: Dataset, own_means: Sequence[str]) -> dict[str, Array]:
    """By session number; NaN for a session that is not finished, or in a cell where rounds are missing."""
    turns, count = data["turns"], len(data.sessions)
    last = turns.where(turns["is_last"])

    def at_the_end(values: Array) -> Array:
        found = np.full(count, np.nan)
        found[last["number"]] = values
        return found

    def mean(values: Array) -> Array:
        filled = ~np.isnan(values)
        return np.bincount(turns["number"][filled], values[filled], count) / np.bincount(
            turns["number"][filled], minlength=count
        )

    def or_else(values: Array, known: list[float | None]) -> Array:
        return np.where(np.isnan(values), np.array(known, float), values)

    statuses = [each.status for each in data.sessions]
    has_both = np.where(np.isnan(turns["ri_task"] + turns["ri_decision"]), np.nan, 1)
    # A session that moved from the terminal to a browser has seconds of two kinds.
    timed = [
        turns["number"][(turns["ri_unit"] == "seconds") & np.isin(turns["medium"], (each, "mixed"))] for each in MEDIA
    ]
    has_both[np.isin(turns["number"], np.intersect1d(*timed))] = np.nan
    with np.errstate(all="ignore"):
        ratio = mean(turns["ri_decision"] * has_both) / mean(turns["ri_task"] * has_both)
        found = {
            "score": or_else(at_the_end(last["score_after"]), [each.score for each in data.sessions]),
            "rounds_survived": at_the_end(last["turn"] - last["ended"]),
            "forfeit_rate": or_else(
                at_the_end(last["forfeited"]), [None if each is None else each == "forfeited" for each in statuses]
            ),
            **{name: mean(turns[name]) for name in ("probe_score", *own_means, "brier")},
            "ri_decision_to_task": np.where(np.isfinite(ratio), ratio, np.nan),
        }
    # The whole sessions of such a cell would be no fair sample of it.
    cut = {(player_key(each), condition(each)) for each in data.sessions if each.lacks_turns}
    counts = [each.is_finished and not (cut and (player_key(each), condition(each)) in cut) for each in data.sessions]
    found["forfeit_rate"][[each.settings.get("forfeit") == "blocked" for each in data.sessions]] = np.nan
    return {name: np.where(counts, values, np.nan) for name, values in found.items()}
