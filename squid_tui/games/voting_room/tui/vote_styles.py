"""How a vote and its points look. Each option has a letter, a shape and a colour."""

from rich.text import Text

from squid_tui.tui.widgets.palette import BLUE, GOLD, MUTED, PINK, TEAL, VIOLET

SHAPES = {"A": "○", "B": "△", "C": "□"}
COLOURS = {"A": GOLD, "B": BLUE, "C": VIOLET}

BIG_FACES = {
    "A": ("┏━┓", "┣━┫", "╹ ╹"),
    "B": ("┏┓ ", "┣┻┓", "┗━┛"),
    "C": ("┏━╸", "┃  ", "┗━╸"),
    None: ("┏━┓", " ┏┛", " ╹ "),
}


def letters(votes: str, gap: str = " ") -> Text:
    return Text(gap).join(Text(vote, COLOURS[vote]) for vote in votes)


def signed(points: int, width: int = 0) -> Text:
    return Text(f"{points:+d}".rjust(width), f"bold {TEAL}" if points > 0 else PINK if points else MUTED)
