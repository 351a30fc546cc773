"""A few guided turns. They are stored as practice, since their hints are more than a model is told."""

from collections.abc import Mapping
from typing import ClassVar

from engine.asks import AnyAsk
from engine.condition import Condition
from engine.game import AnyGame
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import SeatResolver


class Tutorial:
    """This one serves any game: it teaches the screen, and leaves the rules to the brief."""

    # Over the game's `quick_settings`.
    settings: ClassVar[Mapping[str, str]] = {}
    seed: ClassVar[int] = 1
    chair: ClassVar[str | None] = None
    # Shown in place of the brief.
    welcome: ClassVar[str | None] = None

    def hint(self, ask: AnyAsk, answered: int) -> str:
        """At most three lines of 78 characters. `answered` counts the asks before this one."""
        if answered == 0:
            return (
                "Above the question is all that you know. Type your answer, or use the arrows or the mouse, and "
                "confirm it with Enter."
            )
        if answered == 1:
            return "You can add your reasoning: press Tab and type. It is saved with the answer."
        return "Play on to the end. ? shows the rules again, and Esc leaves; you can resume later."

    def plan(self, game: AnyGame) -> Plan:
        condition = Condition.from_typed(game, {**game.quick_settings, **self.settings})
        person = [f"{self.chair or condition.chairs[0]}=human"]
        (seating,) = SeatResolver(game).seatings(person, condition.chairs, f"bot:{game.showcase_bot}")
        return Plan.new(condition, seating, self.seed, purpose="practice")
