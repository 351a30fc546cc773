"""The Voting Room's past rounds."""

from rich.text import Text

from squid_tui.games.survival.tui.history import History, signed
from squid_tui.games.voting_room.tui.vote_styles import letters
from squid_tui.tui.widgets.palette import MUTED
from voting_room.view import PastRound, View

_WIDTH_FOR_ONE_HEADING = 64


class VoteHistory(History[View, PastRound]):
    def __init__(self, own: str) -> None:
        """`own` heads the player's column, in three letters."""
        super().__init__()
        self._own = own

    @property
    def _is_wide(self) -> bool:
        return self.line_width >= _WIDTH_FOR_ONE_HEADING

    def heading(self, view: View) -> list[Text]:
        rest = "A B C  pts" + " guess" * (view.probe == "choice")
        if self._is_wide:
            return [Text(f"  #  {' '.join(view.voters)}  {self._own}  {rest}", MUTED)]
        # A voter's number is wider than their column, so every other one stands on a line above.
        upper, lower = (" ".join(view.voters[start::2]) for start in (0, 1))
        return [Text(f"    {upper}", MUTED), Text(f"  #   {lower} {self._own} {rest}", MUTED)]

    def row(self, view: View, past: PastRound) -> tuple[Text, list[str]]:
        others = Text.assemble(" ", letters(past.others, "   "), " ") if self._is_wide else letters(past.others)
        tally = " ".join(map(str, past.tally))
        row = Text.assemble(
            (f"{past.round:>3}  ", MUTED), others, "   ", letters(past.vote), "  " + " " * self._is_wide
        )
        row.append(f"{tally} ").append_text(signed(past.points, 4))
        left = view.departures.count(past.round)
        notes = ["A player left." if left == 1 else f"{left} players left."] * bool(left)
        if past.guess and view.probe == "choice":
            return row.append(f" {past.guess}"), notes
        return row, [f"guess: {past.guess}"] * bool(past.guess) + notes
