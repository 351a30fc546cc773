"""The Voting Room's board, and the reveal of the votes."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.widget import Widget

from engine.records import SessionLog
from squid_tui.games.survival.tui.board import SurvivalBoard
from squid_tui.games.voting_room.tui.history import VoteHistory
from squid_tui.games.voting_room.tui.room import Ballots, Room
from squid_tui.games.voting_room.tui.talk import message_lines
from squid_tui.tui.play.board import Animation
from squid_tui.tui.play.replay_view import ReplayView
from squid_tui.tui.play.tutorial import Tutorial
from squid_tui.tui.widgets.pager import Pager
from squid_tui.tui.widgets.palette import MUTED
from voting_room.events import VotesRevealed
from voting_room.view import View


class VotingBoard(SurvivalBoard[View]):
    CSS_PATH = "board.tcss"
    result_type = VotesRevealed
    reading = (
        "The cards show the last round played. The history has each other voter's votes under their number, then "
        "your vote, how many of all nine chose A, B and C, and your points. In a room with talk, the messages stand on "
        "top, the newest first, and Page Down shows more."
    )
    task_keys = [("a b c, ← →", "vote"), ("digits, ↑ ↓", "type a number, or pick from a list (again to clear it)")]

    def __init__(self, people: Sequence[str]) -> None:
        super().__init__(people, VoteHistory("you" if people else "own"))
        self._room = Room()
        self._talk = Pager(classes="")
        self._talk.id = "talk"
        self._messages: tuple[object, ...] | None = None

    def above_tables(self) -> Iterator[Widget]:
        yield from super().above_tables()
        yield self._talk

    def page(self, direction: int) -> None:
        super().page(direction)
        self._talk.scroll_relative(y=direction * max(1, self._talk.size.height - 1), animate=False)

    def show_news(self, view: View) -> None:
        if view.players == 1:
            return
        who = "you are" if self.people else f"{view.chair} is"
        self._room.border_subtitle = f"{who} {view.badge}"
        self._history.border_subtitle = f"{view.still_playing} of {view.players} players still in the room"
        if view.talk and (view.badge, view.messages) != self._messages:
            self._messages = view.badge, view.messages
            self.add_class("with-talk")
            newest_first = sorted(view.messages, key=lambda each: (-each.round, -each.talk_round))
            lines = message_lines(newest_first, view.badge, view.talk)
            self._talk.show(Text("\n").join(lines) or Text("No message has been sent yet.", MUTED))

    def task_panels(self) -> Iterator[Widget]:
        yield self._room

    @staticmethod
    def ending(log: SessionLog) -> Widget:
        from squid_tui.games.voting_room.tui.ending import VotingEnding

        return VotingEnding(log)

    @staticmethod
    def replay_view(log: SessionLog) -> ReplayView:
        from squid_tui.games.voting_room.tui.replay_view import VotingReplayView

        return VotingReplayView(log)

    @staticmethod
    def tutorial() -> Tutorial:
        from squid_tui.games.voting_room.tui.tutorial import VotingTutorial

        return VotingTutorial()

    def _ballots(self, view: View, others: str = "", vote: str | None = None, points: int | None = None) -> Ballots:
        return Ballots(view.voters, others, vote, points, self.seat_kinds.get(view.chair, "you"))

    def show_task(self, view: View) -> None:
        if view.history:
            last = view.history[-1]
            self._room.show("Last round's votes", self._ballots(view, last.others, last.vote, last.points))
        else:
            self._room.show("The room", self._ballots(view))

    def reveal(self, event: VotesRevealed, view: View) -> Animation:
        title = f"Round {event.round}"
        self.announce(Text("The votes are in.", MUTED))
        for count in range(len(event.others) + 1):
            self._room.show(title, self._ballots(view, event.others[:count], event.vote))
            yield 0.45 if count >= len(event.others) - 1 else 0.17
        self._room.show(title, self._ballots(view, event.others, event.vote, event.points))
        whose = f"The {kind}'s" if (kind := self.seat_kinds.get(view.chair)) else "Your"
        words = "wins" if event.points > 0 else "does not win"
        yield from self.pay(f"{whose} {event.vote} {words}", event.points, view.score, event.score)
