"""One script of answers, to be given through each way into the loop."""

from engine.dice import Dice
from engine.models.prompt import build_messages


def scripted(ask):
    """Legal values that depend on the ask's words, so that two plays agree only if their asks do."""
    draw = Dice(0).below(20, str(build_messages(ask, (), structured=False)))
    known = {"vote": "ABC"[draw % 3], "action": "STAY", "confidence": draw, "choice": "CONTINUE", "catch": draw // 2}
    known |= {"orders": ["A PAR - BUR"], "messages": {"GLOBAL": str(draw)}}
    return {field.name: known.get(field.name) for field in ask.fields}
