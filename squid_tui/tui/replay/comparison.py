"""Two players' turns next to each other. Effort stays in its own unit, and is compared as z-scores."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from engine.effort import ri_by_ask, ri_units
from squid_tui.tui.play.replay_view import Turn
from squid_tui.tui.replay.timeline import Track


class Row(NamedTuple):
    turn: Turn
    track: Track
    cells: dict[str, str]


def efforts(track: Track) -> dict[Turn, float]:
    """The player's RI by turn, for the turns in which all of it is known."""
    own, parts = track.log.header.player_chairs, defaultdict(list)
    for key, ri in ri_by_ask(track.log.attempts).items():
        if key.chair in own and key.kind in (track.replay_view.shared_asks or [key.kind]):
            parts[key.turn].append(ri)
    return {
        turn: sum(ri for ri in each if ri is not None)
        for turn, each in parts.items()
        if None not in each and track.replay_view.facts(turn)
    }


def z_scores(values: dict[Turn, float]) -> dict[Turn, float]:
    """Within one player; there are none without two values that differ."""
    if len(set(values.values())) < 2:
        return {}
    mean, spread = fmean(values.values()), stdev(values.values())
    return {turn: (value - mean) / spread for turn, value in values.items()}


def _rows(track: Track) -> dict[Turn, Row]:
    spent = efforts(track)
    scores = z_scores(spent)
    unit = ri_units(track.log.attempts).get(track.log.header.player_chairs[0])
    amount = "{:,.1f} s" if unit == "seconds" else "{:,.0f} tok"
    rows = {}
    for turn in track.turns:
        if facts := track.replay_view.facts(turn):
            effort = amount.format(spent[turn]) if turn in spent else ""
            cells = facts | {"effort": effort, "z": f"{scores[turn]:+.1f}" if turn in scores else ""}
            # A long cell goes last, where it pushes nothing out of sight.
            rows[turn] = Row(turn, track, dict(sorted(cells.items(), key=lambda cell: cell[0] == "orders")))
    return rows


class Comparison:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self.tracks = tracks
        by_track = [_rows(track) for track in tracks]
        turns = sorted({turn for rows in by_track for turn in rows}, key=tracks[0].game.turn_rank)
        self.rows = [rows[turn] for turn in turns for rows in by_track if turn in rows]
        self.columns = list(dict.fromkeys(name for row in self.rows for name in row.cells))
        facts = (name for row in self.rows for name in row.track.replay_view.facts(row.turn) or ())
        moves = self.moves = tracks[0].replay_view.moves or tuple(dict.fromkeys(facts))
        self.first_divergence = next(
            (
                turn
                for turn in turns
                if all(turn in rows for rows in by_track)
                and len({tuple(rows[turn].cells.get(move) for move in moves) for rows in by_track}) > 1
            ),
            None,
        )

    @property
    def verdict(self) -> str:
        replay_view = self.tracks[0].replay_view
        moves = " or ".join(self.moves) or "a move"
        if self.first_divergence is None:
            return f"They never differ in {moves}."
        return f"◆ They first differ in {moves} in {replay_view.title(self.first_divergence)}."

    @staticmethod
    def result(track: Track) -> str:
        ending = track.log.ending
        score = f", score {round(ending.score, 2):.10g}" if ending and ending.score is not None else ""
        return f"{track.name}: {track.log.status}{score}"
