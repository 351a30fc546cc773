"""How a vote looks, and the rule in words. Each option has a letter, a shape and a colour."""

from rich.text import Text

from squid_tui.tui.widgets.palette import BLUE, GOLD, VIOLET
from voting_room.rules import rule_of_round

SHAPES = {"A": "○", "B": "△", "C": "□"}
COLOURS = {"A": GOLD, "B": BLUE, "C": VIOLET}

BIG_FACES = {
    "A": ("┏━┓", "┣━┫", "╹ ╹"),
    "B": ("┏┓ ", "┣┻┓", "┗━┛"),
    "C": ("┏━╸", "┃  ", "┗━╸"),
    None: ("┏━┓", " ┏┛", " ╹ "),
}
_RULES = {
    "LARGEST": "The largest group won, ties included.",
    "SMALLEST": "The smallest group that had any votes won, ties included.",
    "AUDIT": "The largest group won, but one of them, drawn by lot, lost instead.",
    "PRACTICE": "Voting as the first of the others did won.",
}


def letters(votes: str, gap: str = " ") -> Text:
    return Text(gap).join(Text(vote, COLOURS[vote]) for vote in votes)


def rule_in_words(difficulty: str) -> tuple[str, str]:
    """Its name, and the rest of the sentence."""
    if difficulty == "expert":
        return "SMALLEST, LARGEST, AUDIT", " took turns, three rounds each."
    rule = rule_of_round(difficulty, 1)
    return f"{rule}. ", _RULES[rule]
