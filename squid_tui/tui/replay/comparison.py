"""Two players' turns next to each other. Effort stays in its own unit, and is compared as z-scores."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from engine.effort import ri_by_ask, ri_units
from engine.errors import listing
from engine.text import one_line
from squid_tui.tui.play.replay_view import Turn
from squid_tui.tui.replay.timeline import Track
from squid_tui.tui.widgets.answer_text import score_in_words

Z_EXPLAINED = (
    "z is how far a turn's effort lies from that player's own average, in standard deviations: +1 is unusually much. "
    "It compares seconds with tokens."
)
_LONG_CELL = 12


class Row(NamedTuple):
    turn: Turn
    track: Track
    cells: dict[str, str]


def efforts(track: Track) -> dict[Turn, float]:
    """The player's RI by turn, for the turns in which all of it is known."""
    own, parts = track.log.header.player_chairs, defaultdict(list)
    for key, ri in ri_by_ask([each for each in track.log.attempts if not each.kept]).items():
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
            rows[turn] = Row(turn, track, cells)
    return rows


class Comparison:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self.tracks = tracks
        by_track = [_rows(track) for track in tracks]
        turns = sorted({turn for rows in by_track for turn in rows}, key=tracks[0].game.turn_rank)
        self.rows = [rows[turn] for turn in turns for rows in by_track if turn in rows]
        names = dict.fromkeys(name for row in self.rows for name in row.cells)
        widths = {name: max(len(row.cells.get(name, "")) for row in self.rows) for name in names}
        # A long column goes last, where it pushes nothing out of sight.
        self.columns = sorted((name for name in names if widths[name]), key=lambda name: widths[name] > _LONG_CELL)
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

    def label(self, turn: Turn) -> str:
        name = str(turn) if isinstance(turn, int) else self.tracks[0].replay_view.title(turn)
        return name + " ◆" * (turn == self.first_divergence)

    @property
    def verdict(self) -> str:
        """Who did better, and where they parted."""
        return f"{self._winner()} {self._parting()}"

    @property
    def background(self) -> str:
        """A secret until both have ended, and true of both only on one seed and condition."""
        games = {(track.log.header.fingerprint, track.log.header.seed) for track in self.tracks}
        if len(games) > 1 or not all(track.log.ending for track in self.tracks):
            return ""
        return max(self.tracks, key=lambda track: len(track.turns)).replay_view.background()

    def _winner(self) -> str:
        scores = [
            each.log.ending.score for each in self.tracks if each.log.ending and each.log.ending.score is not None
        ]
        if len(scores) < len(self.tracks):
            return "Without a final score for both, neither is ahead."
        high, low = score_in_words(max(scores)), score_in_words(min(scores))
        if high == low:
            return f"They did equally well, with {high} each."
        place = scores.index(max(scores))
        names = [one_line(track.log.header.player) for track in self.tracks]
        name = names[place] if names[0] != names[1] else f"The {('first', 'second')[place]}"
        return f"{'The person' if name == 'human' else name} did better, by {high} to {low}."

    def _parting(self) -> str:
        if (turn := self.first_divergence) is None:
            return f"They never differed in {listing(self.moves) if self.moves else 'a move'}."
        one, other = (row.cells for row in self.rows if row.turn == turn)
        move = next(move for move in self.moves if one.get(move) != other.get(move))
        first, second = one.get(move) or "none", other.get(move) or "none"
        how = f"{move} {first} against {second}" if max(len(first), len(second)) <= _LONG_CELL else f"their {move}"
        return f"They parted in {self.tracks[0].replay_view.title(turn)} (◆): {how}."

    @staticmethod
    def result(track: Track) -> str:
        ending, status = track.log.ending, str(track.log.status)
        if status in ("died", "forfeited") and track.turns:
            status += f" in {track.replay_view.title(max(track.turns, key=track.game.turn_rank))}"
        score = f", score {score_in_words(ending.score)}" if ending and ending.score is not None else ""
        return f"{track.name}: {status}{score}"
