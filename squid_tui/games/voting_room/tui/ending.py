"""The Voting Room's closing page: the rule, and the other voters' habits."""

from collections.abc import Iterator

from rich.text import Text
from textual.widget import Widget

from engine.journal import decode_events
from engine.records import SessionLog
from squid_tui.games.survival.tui.ending import SurvivalEnding
from squid_tui.games.voting_room.tui.vote_styles import letters, rule_in_words
from squid_tui.tui.play.plain_ending import panel
from squid_tui.tui.widgets.answer_text import seat_in_words
from squid_tui.tui.widgets.palette import GOLD, MUTED, TEAL
from voting_room.events import EVENT_TYPES, RoomOpened
from voting_room.tables import TurnRow, turn_rows

_HABITS = {
    "follower": "followed the most voted",
    "contrarian": "took the least voted",
    "stepper": "stepped {order}",
    "random": "voted at random",
}


class VotingEnding(SurvivalEnding):
    rounds_heading = "  #  the other eight you  pts  sure  rule      guess"

    def __init__(self, log: SessionLog) -> None:
        self._opened = next(each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, RoomOpened))
        super().__init__(log, list(turn_rows(log)), self._opened.terms, has_risk=self._opened.has_risk)

    def secrets(self) -> Iterator[Widget]:
        yield panel("The hidden rule", self._rule(), "rule")
        yield panel("The other voters, mostly", self._habits(), "habits")

    def overview(self) -> Widget:
        if not self._opened.player_badges:
            return super().overview()
        seats, lines = self.session_log.header.seats, []
        for (chair, rows), badge in zip(self.rows_by_chair.items(), self._opened.player_badges, strict=True):
            last, score, end = rows[-1] if rows else None, "", ""
            if last:
                how = "died" if last.died else "forfeited" if last.forfeited else "played"
                score, end = str(last.score_after), f"{how} {'to' if how == 'played' else 'in'} round {last.turn}"
            style = f"bold {TEAL}" if chair in self.session_log.header.player_chairs else ""
            name = seat_in_words(seats[chair].label, seats[chair].kind)
            lines.append(Text(f"{badge}  {chair:<7}{score:>6} points  {end:<24}{name}", style))
        return panel("The players", Text("\n").join(lines), "scores")

    def move(self, row: TurnRow) -> Text:
        others = letters(row.npc_votes) if row.npc_votes else Text("forfeited".ljust(15), MUTED)
        return Text.assemble(others, "  ", letters(row.vote), "  ")

    def answer(self, row: TurnRow) -> str:
        return f"{row.rule:<10}"

    def _rule(self) -> Text:
        (name, meaning), rows = rule_in_words(self._opened.difficulty), self.rows
        text = Text.assemble((name, f"bold {GOLD}"), meaning, self.times_named())
        if rows and not self._opened.player_badges:
            text.append(f"\nVoted with the best odds in {sum(row.regret == 0 for row in rows)} of {len(rows)}.", MUTED)
        return text

    def _habits(self) -> Text:
        opened = self._opened
        lines = []
        for habit, words in _HABITS.items():
            scripted = zip(opened.badges, opened.habits, strict=True)
            badges = " ".join(badge for badge, own in scripted if own == habit and badge not in opened.player_badges)
            if badges:
                lines.append(Text.assemble((f"{badges} ", "bold"), words.format(order=" → ".join(opened.order))))
        return Text("\n").join(lines) or Text("All nine were players.", MUTED)
