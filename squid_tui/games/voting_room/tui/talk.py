"""The players' messages."""

from collections.abc import Iterable

from rich.text import Text

from engine.text import one_line
from squid_tui.tui.widgets.palette import GOLD, MUTED, TEAL
from voting_room.events import MessageSent


def message_lines(messages: Iterable[MessageSent], own_badge: str | None, talk_rounds: int) -> list[Text]:
    """A message is one line of text after a bar, so that it cannot pass for another's."""
    lines = []
    for each in messages:
        when = f"Round {each.round}" + f", talk {each.talk_round}" * (talk_rounds > 1)
        who = ("you", f"bold {TEAL}") if each.badge == own_badge else (each.badge, f"bold {GOLD}")
        lines.append(Text.assemble((f"{when} ", MUTED), who, (" ▏", MUTED), one_line(each.text)))
    return lines
