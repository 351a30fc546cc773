"""A logged Voting Room session, round by round."""

from rich.text import Text
from textual.geometry import Size

from engine.journal import decode_events
from engine.records import SessionLog
from squid_tui.games.survival.tui.replay_view import SurvivalReplayView
from squid_tui.games.voting_room.tui.room import Ballots
from squid_tui.games.voting_room.tui.vote_styles import rule_in_words
from voting_room.events import EVENT_TYPES, RoomOpened, RoundClosed, Turn


class VotingReplayView(SurvivalReplayView[Turn]):
    moves = ("vote", "choice")

    def __init__(self, log: SessionLog) -> None:
        events = decode_events(EVENT_TYPES, log.events)
        opened = self._opened = next((event for event in events if isinstance(event, RoomOpened)), None)
        turns = (event.turn for event in events if isinstance(event, RoundClosed))
        super().__init__(log, turns, opened.terms if opened and opened.has_risk else None)

    def task_lines(self, played: Turn, *, is_over: bool, room: Size) -> list[Text]:
        assert self._opened
        badges = self._opened.badges
        ballots = Ballots(badges, played.npc_votes or "", played.vote, played.points) if is_over else Ballots(badges)
        return ballots.lines(*room)

    def move_in_words(self, played: Turn) -> str:
        return f"Voted {played.vote}"

    def secrets(self, played: Turn) -> list[str]:
        assert self._opened
        return [
            f"Rule: {played.rule} ({self._opened.difficulty})."
            + ("" if played.regret is None else f" Regret {played.regret:.1f}."),
            ", ".join(map(" ".join, zip(self._opened.badges, self._opened.habits, strict=True))) + ".",
        ]

    def task_facts(self, played: Turn) -> dict[str, str]:
        return {"vote": played.vote}

    def rule_in_words(self) -> str:
        assert self._opened
        return "".join(rule_in_words(self._opened.difficulty))
