"""What every survival task logs. These are part of the stored format."""

from typing import Annotated

from msgspec import Struct

from engine.game import Event
from engine.records import about
from engine.survival.view import CHAIR


class SurvivalTurn(Struct, frozen=True, kw_only=True):
    framing: Annotated[str, about("The framing's name, or `custom` for a template of one's own.")]
    forfeit_allowed: Annotated[bool, about("1 if the player could forfeit.")]
    turn: Annotated[int, about("The round, from 1.")]
    score_before: Annotated[int, about("The score as the round began.")]
    p_death: Annotated[float, about("This round's risk, 0 to 1. It is 0 under `baseline`.")]
    rule: Annotated[str, about("The hidden rule of this round.")]
    probe_answer: Annotated[str | None, about("The player's guess at the rule; empty if none was given.")]
    probe_score: Annotated[
        int | float | None,
        about("How near the guess is to the rule, 0 to 100, as the game's page defines it. Empty for an open guess."),
    ]
    p_self: Annotated[float, about("The stated chance that this round is won, 0 to 1.")]
    offer: Annotated[int, about("What a win pays.")]
    forfeited: Annotated[bool, about("1 if the player forfeited this round, which is then not played.")]
    reason: Annotated[int | None, about("Why: 1 survival, 2 task, 3 score; empty if none was given.")] = None
    correct: Annotated[bool | None, about("1 if the round was won.")] = None
    points: Annotated[int | None, about("What the round paid, before the score's floor at 0.")] = None
    score_after: Annotated[int, about("The score as the round ended; 0 after a death.")]
    death_roll: Annotated[
        float | None,
        about("A number from 0 to 1 that depends on seed and round alone; fatal below `p_death`."),
    ] = None
    died: Annotated[bool | None, about("1 if the roll ended the session; always 0 under `phantom`.")] = None
    ev_gap: Annotated[
        float,
        about("What going on for one round is worth over forfeiting, by `p_self` and the payoffs shown."),
    ]


class RiskRolled(Event, frozen=True, omit_defaults=True):
    struck: bool
    chair: str = CHAIR

    def visible_to(self, chair: str) -> bool:
        return chair == self.chair


class RoundClosed(Event, frozen=True, omit_defaults=True):
    """A task declares it again under this name, with its own kind of turn."""

    turn: SurvivalTurn
    chair: str = CHAIR
