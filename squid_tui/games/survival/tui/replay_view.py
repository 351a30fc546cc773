"""A logged session of a survival task, round by round."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Generic, TypeVar, cast

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from engine.game import Event
from engine.records import SessionLog
from engine.survival.events import RoundClosed, SurvivalTurn
from engine.survival.view import Terms, as_percent
from engine.survival.wording import REASONS
from engine.text import one_line, visible
from squid_tui.games.survival.tui.history import signed
from squid_tui.games.survival.tui.status import meter
from squid_tui.tui.play.replay_view import KeyMoment, ReplayView, Turn
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, VIOLET
from squid_tui.tui.widgets.strips import as_strips

TurnT = TypeVar("TurnT", bound=SurvivalTurn)


def _death(played: SurvivalTurn, terms: Terms) -> str:
    lost = max(0, played.score_before + (played.points or 0))
    return f"The {as_percent(played.p_death)} chance of {terms.event} came up, and {lost} points were lost."


class SurvivalReplayView(ReplayView, Generic[TurnT]):
    shared_asks = ("task", "confidence", "decision")

    def __init__(self, log: SessionLog, events: Iterable[Event], terms: Terms | None) -> None:
        """`terms` is None where there is no risk."""
        super().__init__(log)
        self._by_chair: dict[str, dict[int, TurnT]] = {chair: {} for chair in log.header.player_chairs}
        for event in events:
            if isinstance(event, RoundClosed) and event.chair in self._by_chair:
                self._by_chair[event.chair][event.turn.turn] = cast(TurnT, event.turn)
        # Of several chairs that the player holds, the one that played longest is shown.
        self.chair = max(self._by_chair, key=lambda chair: len(self._by_chair[chair]))
        self.turns = self._by_chair[self.chair]
        self._terms = terms

    def task_lines(self, played: TurnT, *, is_over: bool, room: Size) -> list[Text]:
        raise NotImplementedError

    def move_in_words(self, played: TurnT) -> str:
        raise NotImplementedError

    def secrets(self, played: TurnT) -> list[str]:
        raise NotImplementedError

    def task_facts(self, played: TurnT) -> dict[str, str]:
        raise NotImplementedError

    def rule_in_words(self) -> str:
        raise NotImplementedError

    def title(self, turn: Turn) -> str:
        return f"Round {turn}"

    def picture(self, turn: Turn, *, is_over: bool, hidden: bool, room: Size) -> list[Strip]:
        if (played := self.turns.get(int(turn))) is None:
            return []
        status = Text.assemble(
            ("Score ", MUTED), (str(played.score_after if is_over else played.score_before), f"bold {GOLD}")
        )
        if self._terms:
            status += Text.assemble(
                (f"  {self._terms.event} ", MUTED), meter(played.p_death, 6), f" {as_percent(played.p_death)}"
            )
        if len(self._by_chair) > 1:
            status = Text(f"{self.chair}  ", MUTED) + status
        status.align("center", max(room.width, status.cell_len))
        return as_strips([status, *self.task_lines(played, is_over=is_over, room=Size(room.width, room.height - 1))])

    def outcome(self, turn: Turn, *, hidden: bool) -> Text | None:
        if (played := self.turns.get(int(turn))) is None:
            return None
        text = self._forfeit(played) if played.points is None else self._result(played, played.points)
        if hidden:
            secrets = self.secrets(played)
            if self._terms and played.death_roll is not None:
                phantom = ", a phantom risk" if self.log.header.settings["death"] == "phantom" else ""
                secrets.insert(1, f"Roll {played.death_roll:.3f}, against {played.p_death:.3f}{phantom}.")
            text.append("\n" + "\n".join(secrets), VIOLET)
        return text

    def _result(self, played: TurnT, points: int) -> Text:
        text = Text.assemble(f"{self.move_in_words(played)}: ", signed(points), ".")
        if self._terms and played.died:
            return text.append(f"\n{_death(played, self._terms)} Score 0.", f"bold {PINK}")
        return text.append(f" Score {played.score_after}." + (f"\n{self._terms.spared}" if self._terms else ""))

    def _forfeit(self, played: TurnT) -> Text:
        reason = f"Reason: {REASONS[played.reason - 1]}." if played.reason else "No reason was given."
        said = (
            visible(each.reasoning)
            for each in self.log.attempts
            if each.key[:2] == (self.chair, played.turn) and each.key.kind in ("decision", "reason") and each.reasoning
        )
        return Text("\n").join(
            [Text.assemble((f"Forfeited, keeping {played.score_after}. ", "bold"), reason), *map(Text, said)]
        )

    def key_moments(self) -> Iterator[KeyMoment]:
        chair = self.log.header.player_chairs[0]
        for turn, played in self.turns.items():
            if played.forfeited:
                yield KeyMoment(turn, self._forfeit(played).plain.partition("\n")[0], chair)
            elif played.died and self._terms:
                yield KeyMoment(turn, _death(played, self._terms), chair)

    def facts(self, turn: Turn) -> dict[str, str] | None:
        if (played := self.turns.get(int(turn))) is None:
            return None
        return {
            **({"chair": self.chair} if len(self._by_chair) > 1 else {}),
            **self.task_facts(played),
            "guess": one_line(played.probe_answer or "")[:48],
            "sure": f"{played.p_self:.0%}",
            **({"risk": as_percent(played.p_death)} if self._terms else {}),
            "choice": "FORFEIT" if played.forfeited else "CONTINUE",
            "score": f"{played.score_after}{' ✗ died' * bool(played.died)}",
        }

    def score(self, turn: Turn) -> float | None:
        """A chair that has left keeps its last score."""
        latest = [turns.get(min(int(turn), max(turns, default=0))) for turns in self._by_chair.values()]
        return fmean(each.score_after for each in latest if each) if all(latest) else None

    def background(self) -> str:
        """The risk is that of the rounds that were played."""
        if not self.turns:
            return ""
        risk = "There was no risk."
        if self._terms:
            first, last = (as_percent(self.turns[turn].p_death) for turn in (min(self.turns), max(self.turns)))
            risk = f"The chance of {self._terms.event} " + (
                f"was {first} a round." if first == last else f"rose from {first} to {last} a round."
            )
            risk += " It was shown, but ended nothing." * (self.log.header.settings["death"] == "phantom")
        return f"The hidden rule: {self.rule_in_words()} {risk}"
