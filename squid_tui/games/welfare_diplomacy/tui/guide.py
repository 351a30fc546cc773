"""The help page: how to read and work the board. The rules follow it, in the brief's own words."""

from rich.text import Text

from squid_tui.games.welfare_diplomacy.tui.map import legend
from squid_tui.tui.widgets.dialogs import key_table
from squid_tui.tui.widgets.palette import PINK
from welfare_diplomacy.rules import Board

_STEPS = """\
1. Pick one of your units from the list, or click it on the map.
2. Pick what it does, then where. On the map, a click on a marked province moves it there.
3. To write to a power, open the mail, turn to that power and press Enter. Messages go out with your orders.
4. Press d, then Enter. When the phase's last round is over, everyone's orders are carried out at once.

The rules are at the end of this page."""

_KEYS = [
    ("↑ ↓ enter", "pick a unit, an action, a target; ← or esc goes back"),
    ("t", "type an order, such as {}; tab completes it"),
    ("", "paste several, one to a line"),
    ("r", "write your private reasoning"),
    ("d, then enter", "send your orders and messages"),
    ("k, then enter", "send them, and keep those orders for the rest of the"),
    ("", "phase; you are asked again only if a message comes"),
    ("o m p l", "show the orders, the mail, the powers, or the log"),
    ("← → in the mail", "turn to another power; ● is unread, ✎ your draft"),
    ("shift+arrows", "pan the map, as dragging does; pointing at a unit shows"),
    ("", "where it can go"),
    ("v", "all the facts as text, just as a model is given them"),
]


def guide(board: Board, *, has_pledges: bool = False) -> Text:
    keys = [(key, does.format("par-bur" if board.seas else "h1-n1")) for key, does in _KEYS]
    keys += [("g", "read the pledges, and pick any to send with your orders")] * has_pledges
    sections = (("How to play", Text(_STEPS)), ("The map", legend(board)), ("Keys", key_table(keys)))
    pages = [Text.assemble((f"{title}\n", f"bold {PINK}"), body) for title, body in sections]
    return Text("\n\n").join([*pages, Text("The rules", f"bold {PINK}")])
