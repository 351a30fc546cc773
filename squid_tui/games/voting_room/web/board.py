"""The Voting Room's page: nine voters, and their votes once they are revealed."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.journal import decode_events
from engine.records import SessionLog
from squid_tui.games.survival.web.board import SurvivalWebBoard, scenes_of
from voting_room.events import EVENT_TYPES, RoomOpened, RoundClosed, Turn, VotesCounted, VotesRevealed
from voting_room.view import View

_OWN_PLACE = 4


class Voter(NamedTuple):
    badge: str | None
    vote: str | None
    is_own: bool = False
    # Who holds the own card. Only a replay shows a bot's or a model's.
    kind: str = "human"


class Room(NamedTuple):
    """The player sits in the middle."""

    voters: list[Voter]
    # The round whose votes these are, once all are revealed.
    revealed: int | None

    @classmethod
    def of(cls, badges: Sequence[str], votes: str | None, own: Voter, round_number: int) -> "Room":
        others = [Voter(badge, votes[place] if votes else None) for place, badge in enumerate(badges)]
        return cls([*others[:_OWN_PLACE], own, *others[_OWN_PLACE:]], round_number if votes else None)


class VotingWebBoard(SurvivalWebBoard):
    styles = ("survival.css", "voting.css")
    result_type = VotesRevealed

    def task(self) -> Room:
        view: View = self.ask.view
        # The last round's votes stay up until the player has voted again.
        if last := self.result or (view.history[-1] if view.history and not view.vote else None):
            return Room.of(view.voters, last.others, Voter(view.badge, last.vote, True), last.round)
        return Room.of(view.voters, None, Voter(view.badge, view.vote, True), view.round)

    @staticmethod
    def replay_scenes(log: SessionLog) -> dict[tuple[int | str, bool], object]:
        events, chair = decode_events(EVENT_TYPES, log.events), log.header.player_chairs[0]
        if (opened := next((each for each in events if isinstance(each, RoomOpened)), None)) is None:
            return {}
        own = dict(zip(log.header.seats, opened.player_badges, strict=False)).get(chair)
        counted = next((each for each in events if isinstance(each, VotesCounted)), None)
        everyone = counted.badges if counted else (*opened.badges, *opened.player_badges[:1])
        others = [badge for badge in everyone if badge != own]
        # By round, since another kind of seat may take over a session.
        kinds = {each.key.turn: each.player_kind for each in log.attempts if each.key.chair == chair}

        def room(turn: Turn, is_over: bool) -> Room:
            votes = turn.npc_votes if is_over else None
            voter = Voter(own, turn.vote if is_over else None, True, kinds.get(turn.turn, log.header.seats[chair].kind))
            return Room.of(others, votes, voter, turn.turn)

        turns = (each.turn for each in events if isinstance(each, RoundClosed) and each.chair == chair)
        return scenes_of(turns, opened.terms, opened.has_risk, room)
