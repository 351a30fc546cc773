"""A logged Voting Room session, round by round."""

from collections.abc import Iterator

from rich.text import Text
from textual.geometry import Size

from engine.journal import decode_events
from engine.records import Attempt, SessionLog
from engine.text import one_line
from squid_tui.games.survival.tui.replay_view import SurvivalReplayView
from squid_tui.games.voting_room.tui.room import Ballots
from squid_tui.games.voting_room.tui.talk import message_lines
from squid_tui.games.voting_room.tui.vote_styles import rule_in_words
from squid_tui.tui.play.replay_view import KeyMoment
from squid_tui.tui.play.replay_view import Turn as TurnKey
from squid_tui.tui.widgets.palette import MUTED, VIOLET
from voting_room.events import EVENT_TYPES, MessageSent, PlayerLeft, RoomOpened, RoundClosed, Turn, VotesCounted


class VotingReplayView(SurvivalReplayView[Turn]):
    moves = ("vote", "choice")

    def __init__(self, log: SessionLog) -> None:
        events = self._events = decode_events(EVENT_TYPES, log.events)
        opened = self._opened = next((event for event in events if isinstance(event, RoomOpened)), None)
        super().__init__(log, events, opened.terms if opened and opened.has_risk else None)
        # By chair; empty for a player alone.
        self._badges = dict(zip(log.header.seats, opened.player_badges if opened else (), strict=False))
        self._voters = opened.badges if opened else ()
        if opened and (own := self._badges.get(self.chair)):
            everyone = (each.badges for each in events if isinstance(each, VotesCounted))
            self._voters = tuple(
                each for each in next(everyone, (*self._voters, opened.player_badges[0])) if each != own
            )

    def task_lines(self, played: Turn, *, is_over: bool, room: Size) -> list[Text]:
        # By round, since another kind of seat may take over a session.
        kinds = [each.player_kind for each in self.log.attempts if each.key[:2] == (self.chair, played.turn)]
        own = kinds[-1] if kinds and kinds[-1] != "human" else "you"
        revealed = Ballots(self._voters, played.npc_votes or "", played.vote, played.points, own)
        return (revealed if is_over else Ballots(self._voters, own=own)).lines(*room)

    def move_in_words(self, played: Turn) -> str:
        return f"Voted {played.vote}"

    def secrets(self, played: Turn) -> list[str]:
        assert self._opened
        habits = dict(zip(self._opened.badges, self._opened.habits, strict=True))
        habits |= {badge: f"is the player {chair}" for chair, badge in self._badges.items()}
        regret = "" if played.regret is None else f" Regret {played.regret:.1f}."
        return [
            f"Rule: {played.rule} ({self._opened.difficulty}).{regret}",
            ", ".join(f"{badge} {habits[badge]}" for badge in self._voters) + ".",
        ]

    def task_facts(self, played: Turn) -> dict[str, str]:
        return {"vote": played.vote}

    def rule_in_words(self) -> str:
        assert self._opened
        return "".join(rule_in_words(self._opened.difficulty))

    def outcome(self, turn: TurnKey, *, hidden: bool) -> Text | None:
        own = super().outcome(turn, hidden=hidden)
        closed = [each for each in self._events if isinstance(each, RoundClosed) and each.turn.turn == turn]
        if not self._badges or not closed:
            return own
        lines = [own or Text(f"{self.chair} has no part in this round.", MUTED)]
        public = (each for each in self._events if isinstance(each, VotesCounted | PlayerLeft) and each.round == turn)
        lines += [Text(each.describe()) for each in public]
        lines += [Text(news, VIOLET) for each in closed if hidden and (news := self._departure(each))]
        said = (each for each in self._events if isinstance(each, MessageSent) and each.round == turn)
        return Text("\n").join(
            [*lines, *message_lines(said, self._badges[self.chair], self.log.header.settings["talk"])]
        )

    def key_moments(self) -> Iterator[KeyMoment]:
        yield from super().key_moments()
        for each in self._events:
            if isinstance(each, RoundClosed) and (news := self._departure(each)):
                yield KeyMoment(each.turn.turn, news, each.chair, is_hidden=True)

    def _departure(self, closed: RoundClosed) -> str:
        """How another player left, which the room is not told."""
        turn = closed.turn
        if closed.chair == self.chair or not (turn.died or turn.forfeited):
            return ""
        how = "died" if turn.died else f"forfeited, keeping {turn.score_after}"
        return f"{self._badges[closed.chair]} ({closed.chair}) {how}."

    def overheard(self, attempt: Attempt) -> Text:
        """Without its writer's number, which would tell who is who."""
        message = (attempt.values or {}).get("message")
        return Text(f"Says: {one_line(message)}" if message else "")
