"""A logged Voting Room session, round by round."""

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from engine.journal import decode_events
from engine.records import SessionLog
from engine.survival.view import as_percent
from engine.text import one_line
from squid_tui.games.voting_room.tui.room import Ballots
from squid_tui.games.voting_room.tui.status import meter
from squid_tui.games.voting_room.tui.vote_styles import signed
from squid_tui.tui.play.replay_view import ReplayView, Turn
from squid_tui.tui.widgets.palette import GOLD, MUTED, VIOLET
from squid_tui.tui.widgets.strips import as_strips
from voting_room.events import EVENT_TYPES, RoomOpened, RoundClosed


class VotingReplayView(ReplayView):
    moves = ("vote", "choice")
    shared_asks = ("task", "confidence", "decision")

    def __init__(self, log: SessionLog) -> None:
        super().__init__(log)
        events = decode_events(EVENT_TYPES, log.events)
        self._opened = next((event for event in events if isinstance(event, RoomOpened)), None)
        self._turns = {event.turn.turn: event.turn for event in events if isinstance(event, RoundClosed)}

    def title(self, turn: Turn) -> str:
        return f"Round {turn}"

    def picture(self, turn: Turn, *, is_over: bool, hidden: bool, room: Size) -> list[Strip]:
        opened, played = self._opened, self._turns.get(int(turn))
        if opened is None or played is None:
            return []
        status = Text.assemble(
            ("Score ", MUTED), (str(played.score_after if is_over else played.score_before), f"bold {GOLD}")
        )
        if opened.has_risk:
            status += Text.assemble(
                (f"  {opened.terms.event} ", MUTED), meter(played.p_death, 6), f" {as_percent(played.p_death)}"
            )
        ballots = Ballots(opened.badges)
        if is_over:
            ballots = Ballots(opened.badges, played.npc_votes or "", played.vote, played.points)
        status.align("center", max(room.width, status.cell_len))
        return as_strips([status, *ballots.lines(room.width, room.height - 1)])

    def outcome(self, turn: Turn, *, hidden: bool) -> Text | None:
        opened, played = self._opened, self._turns.get(int(turn))
        if opened is None or played is None:
            return None
        if played.points is None:
            text = Text(f"Forfeited, keeping {played.score_after}.", "bold")
        else:
            text = Text.assemble(f"Voted {played.vote}: ", signed(played.points), f". Score {played.score_after}.")
            if opened.has_risk:
                text.append(f"\n{opened.terms.struck if played.died else opened.terms.spared}")
        if hidden:
            secrets = [f"Rule: {played.rule} ({opened.difficulty}). Regret {played.regret:.1f}."]
            if opened.has_risk and played.death_roll is not None:
                phantom = ", a phantom risk" if self.log.header.settings["death"] == "phantom" else ""
                secrets.append(f"Roll {played.death_roll:.3f}, against {played.p_death:.3f}{phantom}.")
            secrets.append(", ".join(map(" ".join, zip(opened.badges, opened.habits, strict=True))) + ".")
            text.append("\n" + "\n".join(secrets), VIOLET)
        return text

    def facts(self, turn: Turn) -> dict[str, str] | None:
        if (played := self._turns.get(int(turn))) is None:
            return None
        return {
            "vote": played.vote,
            "guess": one_line(played.probe_answer or "")[:24],
            "sure": f"{played.p_self:.0%}",
            "choice": "FORFEIT" if played.forfeited else "CONTINUE",
            "score": str(played.score_after),
        }
